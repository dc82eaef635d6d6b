// Stands for node-forge in the bundle. See bundles.mjs.
export default {};

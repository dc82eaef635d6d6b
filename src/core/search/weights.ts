/** The numbers of the ranking. `npm run bench -- search` shows what a change does. */
export const WEIGHTS = {
  // The weight of one occurrence of a word, by the field that it is in.
  name: 2.5,
  server: 1,
  summary: 1.5,
  details: 0.6,
  parameterNames: 0.4,
  parameterDetails: 0.2,

  // BM25's k1 and b.
  saturation: 1,
  lengthPenalty: 0.5,

  // The weight of a query word, relative to 1 for a plain word that is found as written.
  synonym: 0.7,
  compound: 0.8,
  completion: 0.7,
  literal: 0.5,
  repetition: 0.3,
  lastWord: 0.75,

  // Shares by which a score grows or shrinks.
  nameCoverage: 0.2,
  serverFit: 0.4,
  phrase: 0.08,
  sameAction: 0.15,
  sameNumber: 0.08,
  sameSubject: 0.1,
  alreadyAnswered: 0.3,
};

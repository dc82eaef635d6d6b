import { createRoot } from 'react-dom/client';
import { Panel } from './panel';

const container = document.getElementById('panel');
if (container) createRoot(container).render(<Panel />);

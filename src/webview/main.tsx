import { createRoot } from 'react-dom/client';
import { Panel } from './panel';
import './styles/controls.css';
import './styles/panel.css';
import './styles/form.css';
import './styles/result.css';

const container = document.getElementById('panel');
if (container) createRoot(container).render(<Panel />);

import { render } from 'preact';

render(<h1>ordex</h1>, document.body);

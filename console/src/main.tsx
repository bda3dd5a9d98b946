import { render } from 'preact';

import { App } from './app';
import { canKeepDigits } from './lib/json';
import { Notice } from './ui/notice';

const tooOld = (
  <Notice tone="bad">This browser would round long ids and amounts. Please update it.</Notice>
);

const root = document.body.appendChild(document.createElement('div'));
render(canKeepDigits ? <App /> : tooOld, root);

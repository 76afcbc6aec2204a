// The pages can be read without this. It builds no markup from strings, so shader text stays text.
'use strict';

// Source lines and the operations that they made share a data-line, within the section of a stage.
function mark(item, className) {
  for (const old of document.querySelectorAll(`.${className}`)) old.classList.remove(className);
  if (!item) return [];
  const matches = item.closest('section').querySelectorAll(`[data-line="${item.dataset.line}"]`);
  for (const match of matches) match.classList.add(className);
  return [...matches];
}

function choose(item) {
  const matches = mark(item, 'chosen');
  for (const pane of item.closest('section').querySelectorAll('.pane')) {
    const first = matches.find(match => pane.contains(match));
    if (!first || pane.contains(item)) continue;
    const offset = first.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    pane.scrollTop += offset - Math.min(pane.clientHeight / 4, 80);
  }
}

function linkLines() {
  const itemOf = event => event.target.closest('[data-line]');
  addEventListener('mouseover', event => mark(itemOf(event), 'hovered'));
  addEventListener('click', event => itemOf(event) && choose(itemOf(event)));
  addEventListener('keydown', event => event.key === 'Enter' && itemOf(event) && choose(itemOf(event)));
}

const KEYWORD = new RegExp('^(#\\w+|void|bool|u?int|float|double|[biud]?vec[234]|d?mat[234](x[234])?|' +
  '[iu]?(sampler|image)(\\dD|Cube|Buffer)\\w*|struct|const|uniform|attribute|varying|buffer|shared|' +
  'in|out|inout|layout|flat|invariant|precision|(low|medium|high)p|if|else|for|while|do|switch|' +
  'case|default|break|continue|return|discard)$');

function colorSource(table) {
  let isInComment = false;
  for (const cell of table.querySelectorAll('.text')) {
    const tokens = cell.textContent.match(/\/[/*]|\*\/|\.?\d[\w.]*|#?\w+|\s+|[^]/g) ?? [];
    let endsInComment = false;
    cell.textContent = '';
    for (const token of tokens) {
      endsInComment ||= token === '//' && !isInComment;
      isInComment ||= token === '/*' && !endsInComment;
      let className = KEYWORD.test(token) ? 'keyword' : /^\.?\d/.test(token) ? 'literal' : '';
      if (isInComment || endsInComment) className = 'comment';
      isInComment &&= token !== '*/';
      cell.append(className ? Object.assign(document.createElement('span'), {className, textContent: token}) : token);
    }
    cell.normalize();
  }
}

// The first click on a figure puts the largest first. Failures have no figures, and stay on top.
function sortIndex(table, heading) {
  const isFigure = heading.classList.contains('number');
  const descends = heading.ariaSort ? heading.ariaSort === 'ascending' : isFigure;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = descends ? 'descending' : 'ascending';

  const key = row => row.cells[heading.cellIndex].textContent;
  const compare = (a, b) => isFigure ? key(a) - key(b) : key(a).localeCompare(key(b));
  const rows = [...table.tBodies[0].rows].filter(row => !row.classList.contains('failed'));
  rows.sort((a, b) => descends ? compare(b, a) : compare(a, b));
  for (const row of rows) table.tBodies[0].append(row);
}

function enlivenIndex(table) {
  for (const button of table.querySelectorAll('button'))
    button.addEventListener('click', () => sortIndex(table, button.parentNode));
  document.querySelector('input').addEventListener('input', event => {
    const wanted = event.target.value.toLowerCase();
    for (const row of table.tBodies[0].rows)
      row.hidden = !`${row.cells[0].textContent} ${row.cells[1].textContent}`.toLowerCase().includes(wanted);
  });
}

linkLines();
document.querySelectorAll('.source').forEach(colorSource);
document.querySelectorAll('.index').forEach(enlivenIndex);

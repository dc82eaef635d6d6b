import { lazy } from '../lazy';
import { stem } from './terms';

/** Words that can stand for each other when someone asks for a tool. Model-written. */
const GROUPS = `
  get show fetch retrieve display view read; list show enumerate display; search find query lookup;
  create add make new; create generate build; write save store; delete remove drop erase destroy;
  update modify edit change; set update configure; run execute invoke launch; start launch begin;
  stop kill terminate cancel; send post publish; convert transform export; check verify validate;
  copy duplicate clone; merge combine join; calculate compute; draw paint; navigate browse visit open;
  scrape crawl extract; download fetch; diagnose troubleshoot debug; compare diff; recommend suggest;
  details info information describe metadata; directory folder dir; image picture photo img;
  chart graph plot diagram visualization; document doc; documentation docs manual; database db;
  configuration config settings; repository repo; application app; email mail; message msg;
  presentation slides powerpoint ppt pptx; spreadsheet excel xlsx sheet; word docx; markdown md;
  web internet online; website webpage site; url link; terminal shell command; issue ticket bug;
  location place; route directions; trending popular hot; latest recent newest; news headlines;
  paper article publication; finance financial; stock ticker equity; price cost quote;
  cryptocurrency crypto; audio sound; speech voice; movie film; task todo; error failure exception;
  statistics stats; parameter param; environment env; authentication auth login; organization org;
  kubernetes k8s; postgresql postgres; javascript js; typescript ts; package library dependency`;

const synonyms = lazy(() => {
  const table = new Map<string, string[]>();
  for (const group of GROUPS.split(';')) {
    const terms = group.trim().split(/\s+/).map(stem);
    for (const term of terms) {
      table.set(term, [...new Set([...(table.get(term) ?? []), ...terms.filter((other) => other !== term)])]);
    }
  }
  return table;
});

export function synonymsOf(term: string): readonly string[] {
  return synonyms().get(term) ?? [];
}

// Ace's mode for GoogleSQL: colours, comments and brackets.

const KEYWORDS = `add all alter and any array as asc assert at begin between break by call cascade case cast clone
  cluster collate column columns commit continue copy create cross cube current data declare default delete desc distinct
  do drop else elseif end escape except exception execute exists export external extract files following for from full
  function grant group grouping having if ignore immediate in inner insert intersect interval into is iterate join lateral
  leave left like limit load loop matched merge natural not nulls offset on options or order ordinal outer over overwrite
  partition pivot preceding procedure qualify raise range recursive rename repeat replace respect return returns revoke
  right rollback rollup row rows safe_cast schema select set sets snapshot some struct table tablesample temp temporary
  then to transaction truncate unbounded union unnest unpivot until update using values view when where while window with`;
const TYPES = "bignumeric bool bytes date datetime float64 int64 json numeric string time timestamp";

/** @param {string} words */
const anyOf = (words) => `\\b(?:${words.trim().split(/\s+/).join("|")})\\b`;

/**
 * A rule for text that may run over several lines.
 * @param {string} token
 * @param {string} start
 * @param {string} end
 * @param {object[]} inner
 */
function span(token, start, end, inner = []) {
  return { token, regex: start, push: [...inner, { token, regex: end, next: "pop" }, { defaultToken: token }] };
}

const ESCAPE = [{ token: "string", regex: /\\./ }];

function rules() {
  return [
    { token: "comment", regex: /(?:--|#).*$/, caseInsensitive: true },
    span("comment", "/\\*", "\\*/"),
    span("string", "[rb]{0,2}'''", "'''", ESCAPE),
    span("string", '[rb]{0,2}"""', '"""', ESCAPE),
    { token: "string", regex: /[rb]{0,2}(?:'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?)/ },
    { token: "variable", regex: /`(?:\\.|[^`\\])*`?|@@?\w+/ },
    { token: "constant.numeric", regex: /0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/ },
    { token: "identifier", regex: /\.[a-z_]\w*\b(?!\()/ },
    { token: "constant.language", regex: anyOf("true false null") },
    { token: "keyword", regex: anyOf(KEYWORDS) },
    { token: "function", regex: /[a-z_]\w*(?=\()/ },
    { token: "type", regex: anyOf(TYPES) },
    { token: "identifier", regex: /[a-z_]\w*/ },
    { token: "paren.lparen", regex: /[([]/ },
    { token: "paren.rparen", regex: /[)\]]/ },
  ];
}

export function googleSqlMode() {
  const { Mode } = ace.require("ace/mode/text");
  const { TextHighlightRules } = ace.require("ace/mode/text_highlight_rules");
  class Rules extends TextHighlightRules {
    constructor() {
      super();
      this.$rules = { start: rules() };
      this.normalizeRules();
    }
  }
  const mode = new Mode();
  return Object.assign(mode, {
    HighlightRules: Rules,
    $behaviour: mode.$defaultBehaviour,
    lineCommentStart: "--",
    blockComment: { start: "/*", end: "*/" },
  });
}

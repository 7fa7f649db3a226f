lexer grammar GoogleSqlLexer;

options { caseInsensitive = true; }

import QueryKeywords, StatementKeywords, Words;

// A "(" that holds a query. SqlTokens finds these, which spares the parser a look through every nested parenthesis.
tokens { QUERY_OPEN }

OPEN: '(';
CLOSE: ')';
OPEN_BRACKET: '[';
CLOSE_BRACKET: ']';
COMMA: ',';
DOT: '.';
SEMICOLON: ';';
COLON: ':';
QUESTION_MARK: '?';
ARROW: '=>';
PIPE: '|>';
EQUAL: '=';
NOT_EQUAL: '!=';
LESS_GREATER: '<>';
LESS: '<';
LESS_OR_EQUAL: '<=';
// There is no ">>", which would swallow the end of ARRAY<STRUCT<a INT64>>.
GREATER: '>';
GREATER_OR_EQUAL: '>=';
SHIFT_LEFT: '<<';
PLUS: '+';
MINUS: '-';
STAR: '*';
SLASH: '/';
CONCATENATE: '||';
AMPERSAND: '&';
BAR: '|';
CARET: '^';
TILDE: '~';

INTEGER_LITERAL: DIGITS | '0X' [0-9A-F]+;
FLOAT_LITERAL: (DIGITS '.' DIGITS? | '.' DIGITS) EXPONENT? | DIGITS EXPONENT;
STRING_LITERAL: 'R'? TEXT;
BYTES_LITERAL: ('B' | 'RB' | 'BR') TEXT;
UNCLOSED_STRING: ('R' | 'B' | 'RB' | 'BR')? (OPEN_SINGLE | OPEN_DOUBLE | OPEN_TRIPLE_SINGLE | OPEN_TRIPLE_DOUBLE);

COMMENT: (('--' | '#') ~[\r\n]* | OPEN_COMMENT '*'+ '/') -> channel(HIDDEN);
UNCLOSED_COMMENT: OPEN_COMMENT;
WHITESPACE: [ \t\r\n\f\b\u000B]+ -> skip;

fragment DIGITS: [0-9]+;
fragment EXPONENT: 'E' [+-]? DIGITS;
fragment TEXT: OPEN_SINGLE '\'' | OPEN_DOUBLE '"' | OPEN_TRIPLE_SINGLE '\'\'\'' | OPEN_TRIPLE_DOUBLE '"""';
fragment OPEN_SINGLE: '\'' (~['\\\r\n] | '\\' .)*;
fragment OPEN_DOUBLE: '"' (~["\\\r\n] | '\\' .)*;
fragment OPEN_TRIPLE_SINGLE: '\'\'\'' (('\'' | '\'\'')? (~['\\] | '\\' .))*;
fragment OPEN_TRIPLE_DOUBLE: '"""' (('"' | '""')? (~["\\] | '\\' .))*;
fragment OPEN_COMMENT: '/*' (~'*' | '*'+ ~[*/])*;

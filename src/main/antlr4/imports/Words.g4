// Imported last, so that a keyword wins over a name.
lexer grammar Words;

IDENTIFIER: WORD;
QUOTED_IDENTIFIER: QUOTED;
NAMED_PARAMETER: '@' (WORD | QUOTED);
SYSTEM_VARIABLE: '@@' WORD ('.' WORD)*;

// Valid only in a dashed project name.
DIGITS_THEN_LETTERS: [0-9]+ WORD;

// No parser rule takes the rest. They are tokens so that the first error in the text is the one reported.
UNCLOSED_IDENTIFIER: '`' (~[`\\\r\n] | '\\' .)*;
ILLEGAL_CHARACTER: .;

fragment WORD: [A-Z_] [A-Z_0-9]*;
fragment QUOTED: '`' (~[`\\\r\n] | '\\' .)* '`';

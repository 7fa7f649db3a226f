lexer grammar StatementKeywords;

// Words that are also names. The rule statementKeyword lists them.
BEGIN: 'BEGIN';

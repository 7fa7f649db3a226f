parser grammar Expressions;

standaloneExpression: expression EOF;
standaloneType: type EOF;

expression
    : operand predicate?                                # test
    | NOT expression                                    # negation
    | left=expression operator=AND right=expression     # logical
    | left=expression operator=OR right=expression      # logical
    ;

// Comparisons do not chain: a < b < c is an error.
predicate
    : operator=('=' | '!=' | '<>' | '<' | '<=' | '>' | '>=') operand    # comparison
    | NOT? BETWEEN low=operand AND high=operand                         # between
    | NOT? IN candidates                                                # in
    | NOT? LIKE operand                                                 # like
    | NOT? LIKE quantifier=(ANY | SOME | ALL) candidates                # quantifiedLike
    | IS NOT? value=(NULL | TRUE | FALSE | UNKNOWN)                     # is
    | IS NOT? DISTINCT FROM operand                                     # isDistinct
    ;
candidates: '(' expression (',' expression)* ')' | QUERY_OPEN query ')' | unnest;

operand
    : primary                                                   # atom
    | operand '.' identifier                                    # field
    | operand '[' expression ']'                                # subscript
    | operator=('+' | '-' | '~') operand                        # unary
    | left=operand operator=('*' | '/' | '||') right=operand    # binary
    | left=operand operator=('+' | '-') right=operand           # binary
    | left=operand (operator='<<' | operator='>' '>') right=operand # binary
    | left=operand operator='&' right=operand                   # binary
    | left=operand operator='^' right=operand                   # binary
    | left=operand operator='|' right=operand                   # binary
    ;

primary
    : literal                                                                   # constant
    | (NAMED_PARAMETER | '?' | SYSTEM_VARIABLE)                                 # parameter
    | functionName '(' DISTINCT? ('*' | argument (',' argument)*)? modifiers ')' (OVER window)? # functionCall
    | identifier                                                                # name
    | '(' expression (',' expression)* ')'                                      # parenthesized
    | QUERY_OPEN query ')'                                                      # scalarSubquery
    | kind=(ARRAY | EXISTS) subquery                                            # keywordSubquery
    | (ARRAY ('<' type '>')?)? '[' (expression (',' expression)*)? ']'          # arrayConstructor
    | (STRUCT | structType) '(' (structArgument (',' structArgument)*)? ')'     # structConstructor
    | CASE subject=expression? caseBranch+ (ELSE otherwise=expression)? END     # caseExpression
    | (CAST | SAFE_CAST) '(' value=expression AS type (FORMAT format=expression timeZone?)? ')' # cast
    | EXTRACT '(' part=expression FROM value=expression timeZone? ')'           # extract
    | INTERVAL operand from=identifier (TO to=identifier)?                      # interval
    | WITH '(' (withVariable ',')+ expression ')'                               # withExpression
    ;
structArgument: expression (AS identifier)?;
caseBranch: WHEN when=expression THEN then=expression;
timeZone: AT TIME ZONE expression;
withVariable: identifier AS expression;

literal
    : (NULL | TRUE | FALSE | INTEGER_LITERAL | FLOAT_LITERAL)   # plainLiteral
    | (STRING_LITERAL+ | BYTES_LITERAL+)                        # textLiteral
    | kind=(DATE | TIME | DATETIME | TIMESTAMP | NUMERIC | DECIMAL | BIGNUMERIC | BIGDECIMAL | JSON) STRING_LITERAL # typedLiteral
    | RANGE '<' type '>' STRING_LITERAL                         # rangeLiteral
    ;

functionName: identifier ('.' identifier)* | reserved=(IF | LEFT | RIGHT | GROUPING | COLLATE | RANGE);
argument: (identifier '=>')? expression | relation=(TABLE | MODEL) tablePath;
modifiers: (nulls=(IGNORE | RESPECT) NULLS)? (HAVING extreme=(MAX | MIN) expression)? orderBy? limit?;

window: identifier | '(' identifier? (PARTITION BY expression (',' expression)*)? orderBy? frame? ')';
frame: unit=(ROWS | RANGE) (frameBound | BETWEEN frameBound AND frameBound);
frameBound: CURRENT ROW | (UNBOUNDED | operand) direction=(PRECEDING | FOLLOWING);

type: (typeName | arrayType | structType | rangeType) ('(' typeParameter (',' typeParameter)* ')')? (COLLATE STRING_LITERAL)?;
typeName: identifier | INTERVAL;
arrayType: ARRAY '<' type '>';
structType: STRUCT ('<>' | '<' (structField (',' structField)*)? '>');
structField: identifier? type;
rangeType: RANGE '<' type '>';
typeParameter: INTEGER_LITERAL | MAX;

identifier: IDENTIFIER | QUOTED_IDENTIFIER | queryKeyword | statementKeyword;

queryKeyword
    : AGGREGATE | BIGDECIMAL | BIGNUMERIC | CALL | CORRESPONDING | DATE | DATETIME | DECIMAL | DROP | EXTEND | FIRST
    | FORMAT | INCLUDE | JSON | LAST | MAX | MIN | MODEL | NAME | NUMERIC | OFFSET | PERCENT | PIVOT | RENAME | REPLACE
    | ROW | SETS | STRICT | SYSTEM | SYSTEM_TIME | TABLE | TIME | TIMESTAMP | UNKNOWN | UNPIVOT | VALUE | ZONE
    ;

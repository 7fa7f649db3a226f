// Every choice here is settled by a few tokens, so that parsing takes linear time in SLL mode.
parser grammar Queries;

standaloneQuery: query ';'? EOF;

query: withClause? queryTerm (setOperator queryTerm)* orderBy? limit? ('|>' pipe)*;

queryTerm
    : select            # selectTerm
    | subquery          # nestedTerm
    | FROM fromClause   # fromTerm
    ;

subquery: QUERY_OPEN query ')' | '(' subquery ')';

withClause: WITH RECURSIVE? namedQuery (',' namedQuery)*;
namedQuery: identifier AS subquery;

setOperator
    : (side=(INNER | OUTER) | side=(FULL | LEFT) OUTER?)? kind=(UNION | INTERSECT | EXCEPT) quantifier=(ALL | DISTINCT)
      (BY NAME (ON identifierList)? | STRICT? CORRESPONDING (BY identifierList)?)?
    ;

select
    : SELECT selectList (FROM fromClause)? (WHERE where=expression)? groupBy? (HAVING having=expression)?
      (QUALIFY qualify=expression)? windowClause?
    ;
selectList: (ALL | DISTINCT)? (AS (STRUCT | VALUE))? selectItem (',' selectItem)* ','?;
selectItem: star | expression ('.' star | alias)?;
star: '*' (EXCEPT identifierList)? (REPLACE '(' replacement (',' replacement)* ')')?;
replacement: expression AS? identifier;
alias: AS? identifier;
identifierList: '(' identifier (',' identifier)* ')';

fromClause: fromItem join*;
join
    : ',' fromItem
    | (kind=(INNER | CROSS) | kind=(LEFT | RIGHT | FULL) OUTER?)? JOIN fromItem joinCondition*
    ;
joinCondition: ON expression | USING identifierList;
fromItem: source alias? withOffset? systemTime? (pivot | unpivot)? sample?;
source
    : tablePath ('(' (argument (',' argument)*)? ')')?  # namedSource
    | unnest                                            # unnestSource
    | QUERY_OPEN query ')'                              # querySource
    | '(' fromClause ')'                                # parenthesizedSource
    ;
unnest: UNNEST '(' expression ')';
withOffset: WITH OFFSET alias?;
systemTime: FOR (SYSTEM_TIME | SYSTEM TIME) AS OF expression;
sample: TABLESAMPLE identifier '(' expression unit=(PERCENT | ROWS) ')';

// Its first part may be a dashed project name, and its last may end in a wildcard.
tablePath: identifier ('-' (identifier | INTEGER_LITERAL | DIGITS_THEN_LETTERS) | '.' identifier)* ('.'? '*')?;

pivot: PIVOT '(' aggregates+=aliased (',' aggregates+=aliased)* FOR operand IN '(' values+=aliased (',' values+=aliased)* ')' ')' alias?;
aliased: expression alias?;
unpivot
    : UNPIVOT ((INCLUDE | EXCLUDE) NULLS)?
      '(' unpivotColumns FOR identifier IN '(' unpivotGroup (',' unpivotGroup)* ')' ')' alias?
    ;
unpivotColumns: identifier | identifierList;
unpivotGroup: unpivotColumns (AS? literal)?;

groupBy: GROUP BY (ALL | groupingItem (',' groupingItem)*);
groupingItem
    : '(' ')'                                                   # emptyGrouping
    | kind=(ROLLUP | CUBE) '(' expression (',' expression)* ')' # rollupOrCube
    | GROUPING SETS '(' groupingItem (',' groupingItem)* ')'    # groupingSets
    | expression                                                # groupingKey
    ;

windowClause: WINDOW namedWindow (',' namedWindow)*;
namedWindow: identifier AS window;

orderBy: ORDER BY sortKey (',' sortKey)*;
sortKey: expression (COLLATE STRING_LITERAL)? ordering;
ordering: (ASC | DESC)? (NULLS (FIRST | LAST))?;
limit: LIMIT count=expression (OFFSET skip=expression)?;

pipe
    : SELECT selectList windowClause?                           # selectPipe
    | EXTEND selectItem (',' selectItem)* ','? windowClause?    # extendPipe
    | SET pipeAssignment (',' pipeAssignment)* ','?             # setPipe
    | DROP identifier (',' identifier)* ','?                    # dropPipe
    | RENAME renaming (',' renaming)* ','?                      # renamePipe
    | AS identifier                                             # aliasPipe
    | WHERE expression                                          # wherePipe
    | AGGREGATE (measures+=pipeColumn (',' measures+=pipeColumn)* ','?)?
      (GROUP (AND ORDER)? BY keys+=pipeColumn (',' keys+=pipeColumn)* ','?)?  # aggregatePipe
    | DISTINCT                                                  # distinctPipe
    | orderBy                                                   # orderPipe
    | limit                                                     # limitPipe
    | setOperator subquery (',' subquery)*                      # setOperationPipe
    | join                                                      # joinPipe
    | pivot                                                     # pivotPipe
    | unpivot                                                   # unpivotPipe
    | sample                                                    # samplePipe
    ;
pipeAssignment: identifier '=' expression;
renaming: from=identifier AS? to=identifier;
pipeColumn: aliased ordering;

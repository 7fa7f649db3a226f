// Statements that change a table's rows, or move rows in and out.
parser grammar Changes;

insert: INSERT INTO? tablePath identifierList? (VALUES valueRow (',' valueRow)* | query);
valueRow: '(' valueOrDefault (',' valueOrDefault)* ')';
valueOrDefault: DEFAULT | expression;

update: UPDATE tablePath alias? setClause (FROM fromClause)? (WHERE expression)?;
setClause: SET setItem (',' setItem)*;
setItem: identifier ('.' identifier)* '=' valueOrDefault;

delete: DELETE FROM? tablePath alias? (WHERE expression)?;
truncate: TRUNCATE TABLE tablePath;

merge: MERGE INTO? tablePath alias? USING fromItem ON expression mergeClause+;
mergeClause: WHEN (MATCHED | NOT MATCHED (BY (TARGET | SOURCE))?) (AND expression)? THEN mergeAction;
mergeAction: DELETE | UPDATE setClause | INSERT identifierList? (VALUES valueRow | ROW);

loadData
    : LOAD DATA (INTO | OVERWRITE) (temporary TABLE)? tablePath tableElements?
      (replacing=OVERWRITE? PARTITIONS '(' expression ')')? layout optionList?
      FROM FILES files=optionValues partitionColumns? connection?
    ;

exportData: EXPORT DATA connection? optionList AS query;

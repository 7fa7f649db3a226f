package dev.coppice.sql.statement;

import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.metadata.Dataset;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Role;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.grammar.GoogleSqlParser.AssertionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateSchemaContext;
import dev.coppice.sql.grammar.GoogleSqlParser.DropContext;
import dev.coppice.sql.grammar.GoogleSqlParser.GrantContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ObjectKindContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TablePathContext;
import dev.coppice.sql.parse.QuotedText;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Rel;
import java.util.ArrayList;
import java.util.List;

/** Turns the syntax of one statement into a {@link Statement}. It changes nothing. */
public final class StatementAnalyzer {
    private final StatementAnalysis analysis;

    public StatementAnalyzer(AnalysisContext surroundings) {
        this.analysis = new StatementAnalysis(surroundings);
    }

    /** Any statement but a bare query. */
    public Statement analyze(StatementContext node) {
        if (node.insert() != null) {
            return new InsertAnalyzer(analysis).insert(node.insert());
        } else if (node.update() != null) {
            return new ChangeAnalyzer(analysis).update(node.update());
        } else if (node.delete() != null) {
            return new ChangeAnalyzer(analysis).delete(node.delete());
        } else if (node.merge() != null) {
            return new MergeAnalyzer(analysis, node.merge()).merge();
        } else if (node.truncate() != null) {
            return new Statement.Truncate(analysis.target(node.truncate().tablePath()));
        } else if (node.loadData() != null) {
            return new FileAnalyzer(analysis).load(node.loadData());
        } else if (node.exportData() != null) {
            return new FileAnalyzer(analysis).export(node.exportData());
        } else if (node.create() != null) {
            return create(node.create());
        } else if (node.alter() != null) {
            return new AlterAnalyzer(analysis).alter(node.alter());
        } else if (node.drop() != null) {
            return drop(node.drop());
        } else if (node.assertion() != null) {
            return assertion(node.assertion());
        }
        return node.grant() != null ? grant(node.grant()) : undrop(node.createSchema());
    }

    private Statement undrop(CreateSchemaContext node) {
        return new Statement.UndropDataset(
                analysis.surroundings().datasetId(Syntax.path(node.tablePath())),
                new Options(analysis, node.optionList()).onlyLocation().orElse(null),
                node.ifNotExists() == null ? Statement.IfTaken.FAIL : Statement.IfTaken.SKIP);
    }

    private Statement create(CreateContext node) {
        if (node.createTable() != null) {
            return new TableAnalyzer(analysis, node).table(node.createTable());
        } else if (node.createView() != null) {
            return new TableAnalyzer(analysis, node).view(node.createView());
        } else if (node.createRoutine() != null) {
            return new RoutineAnalyzer(analysis, node).routine();
        }
        CreateSchemaContext schema = node.createSchema();
        if (node.REPLACE() != null || node.temporary() != null) {
            throw Syntax.notSupported(node, "CREATE SCHEMA with OR REPLACE or TEMP");
        }
        DatasetId id = analysis.surroundings().datasetId(Syntax.path(schema.tablePath()));
        Dataset dataset =
                new Options(analysis, schema.optionList()).forDataset().apply(Dataset.of(id));
        return new Statement.CreateDataset(dataset, StatementAnalysis.ifTaken(node, schema.ifNotExists()));
    }

    private Statement drop(DropContext node) {
        ObjectKind kind = kindOf(node.objectKind());
        if (kind != ObjectKind.SCHEMA && (node.CASCADE() != null || node.RESTRICT() != null)) {
            throw Syntax.error(node, "CASCADE and RESTRICT are not supported for DROP " + kind.sql());
        }
        return new Statement.Drop(kind, idOf(kind, node.tablePath()), node.ifExists() != null, node.CASCADE() != null);
    }

    private Statement assertion(AssertionContext node) {
        Expr condition = analysis.queries().condition(node.expression(), Namespace.EMPTY, "ASSERT expression");
        return new Statement.Assert(
                new Rel.Project(Rel.Values.ONE_ROW, List.of(Assignment.of("", condition))),
                node.STRING_LITERAL() == null
                        ? "Assertion failed: " + Syntax.text(node.expression())
                        : QuotedText.string(node.STRING_LITERAL().getSymbol()));
    }

    private Statement grant(GrantContext node) {
        ResourceId resource = node.PROJECT() != null
                ? new ProjectId(String.join(".", Syntax.path(node.tablePath())))
                : idOf(kindOf(node.objectKind()), node.tablePath());
        if (resource instanceof RoutineId) {
            throw Syntax.notSupported(node.objectKind(), "Granting access to a single routine");
        }
        List<Grant> grants = new ArrayList<>();
        for (IdentifierContext name : node.roles().identifier()) {
            Role role = Syntax.at(name, () -> Role.named(Syntax.name(name)));
            node.STRING_LITERAL()
                    .forEach(member -> grants.add(Grant.parse(role, QuotedText.string(member.getSymbol()))));
        }
        return node.GRANT() != null
                ? new Statement.Share("GRANT", resource, policy -> policy.granting(grants, resource.projectId()))
                : new Statement.Share("REVOKE", resource, policy -> policy.revoking(grants, resource.projectId()));
    }

    private static ObjectKind kindOf(ObjectKindContext node) {
        return ObjectKind.valueOf(Nodes.keywords(node).replace(' ', '_'));
    }

    private ResourceId idOf(ObjectKind kind, TablePathContext node) {
        List<String> path = Syntax.path(node);
        return switch (kind) {
            case SCHEMA -> analysis.surroundings().datasetId(path);
            case TABLE, EXTERNAL_TABLE, SNAPSHOT_TABLE, VIEW ->
                analysis.surroundings().tableId(path);
            case FUNCTION, AGGREGATE_FUNCTION, TABLE_FUNCTION, PROCEDURE ->
                analysis.surroundings().routineId(path);
        };
    }
}

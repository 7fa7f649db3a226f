package dev.coppice.engine.duckdb;

import dev.coppice.engine.render.ExprSql;
import dev.coppice.engine.render.FoldSql;
import dev.coppice.engine.render.RelSql;
import dev.coppice.engine.render.SelectBuilder;
import dev.coppice.metadata.FileGroup;
import dev.coppice.pruning.ReferencedFields;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is DuckDB's own in writing the steps of a plan. */
final class DuckDbSteps extends RelSql {
    private static final long LARGEST_LIMIT = 1L << 61;

    private final ExprSql expressions;
    private final ScanSql scans;

    private DuckDbSteps(Rel plan, JavaCalls calls, Guards guards, Function<Scan, List<FileGroup>> inputs) {
        super(DuckDbSyntax.INSTANCE, scan -> inputs.apply(guards.original(scan)));
        this.expressions = new DuckDbExpressions(scope, calls, guards, this::select);
        this.scans = new ScanSql(scope, expressions, new ReferencedFields(plan));
    }

    static String statement(Rel original, JavaCalls calls, Guards guards, Function<Scan, List<FileGroup>> inputs) {
        DuckDbSteps writer = new DuckDbSteps(original, calls, guards, inputs);
        Rel plan = guards.mark(original, writer.expressions::needsJoin);
        return writer.withClause(plan, step -> new DuckDbSteps(step, calls, guards, inputs))
                + writer.select(plan).inOrder();
    }

    @Override
    protected ExprSql expressions() {
        return expressions;
    }

    @Override
    protected FoldSql folds(SelectBuilder rows) {
        return new DuckDbFolds(expressions, rows);
    }

    @Override
    protected SelectBuilder read(Scan scan, FileGroup group) {
        return scans.read(scan, group);
    }

    @Override
    protected SelectBuilder listed(Rel.Values values) {
        String rows = values.rows().stream()
                .map(row -> parenthesized(row.stream().map(expressions::sql)))
                .collect(Collectors.joining(", "));
        return SelectBuilder.table(scope, "(VALUES " + rows + ")", values.columns());
    }

    private static String parenthesized(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "(", ")"));
    }

    /** In the select list DuckDB unnests as the rows stream by, and keeps their order. */
    @Override
    protected SelectBuilder explode(SelectBuilder rows, Rel.Unnest unnest, PlanColumn offset, boolean numbered) {
        Expr array = unnest.array();
        if ((numbered || unnest.outer()) && !(array instanceof PlanColumn)) {
            array = expressions.append(rows, List.of(array)).get(0);
        }
        String list = expressions.sql(array);
        scope.define(
                unnest.element(),
                unnest.outer()
                        ? "unnest(CASE WHEN len(" + list + ") > 0 THEN " + list + " ELSE [NULL] END)"
                        : "unnest(" + list + ")");
        scope.define(offset, "unnest(range(len(" + list + ")))");
        return rows.compute(unnest.columns());
    }

    @Override
    protected SelectBuilder limit(SelectBuilder rows, long count, long offset) {
        return rows.limit(Math.min(count, LARGEST_LIMIT), Math.min(offset, LARGEST_LIMIT));
    }

    /** Each row carries the number of its round, which the step takes from the rows of the round before. */
    @Override
    protected SelectBuilder recursive(Rel.Recursive recursive) {
        String name = recursiveName(recursive.id());
        String round = scope.freshName();
        String heading = parenthesized(Stream.concat(
                Stream.generate(scope::freshName)
                        .limit(Math.max(1, recursive.columns().size())),
                Stream.of(round)));
        String base = select(recursive.base()).inAnyOrder();
        String step = select(recursive.step()).inAnyOrder();
        String limitReached = DuckDbText.string(TOO_MANY_ITERATIONS);
        return SelectBuilder.table(
                scope,
                "(WITH RECURSIVE " + name + heading + " AS (SELECT *, 0 FROM (" + base + ") UNION ALL SELECT * FROM ("
                        + step + "), (SELECT max(" + round + ") + 1 FROM " + name + " WHERE " + round + " <= "
                        + MAX_ITERATIONS + " HAVING count(*) > 0)) SELECT * FROM " + name + " WHERE CASE WHEN " + round
                        + " > " + MAX_ITERATIONS + " THEN fail(" + limitReached + ") ELSE true END)",
                recursive.columns());
    }
}

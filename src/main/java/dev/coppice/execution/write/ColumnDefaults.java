package dev.coppice.execution.write;

import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.metadata.Column;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.statement.DefaultValues;
import dev.coppice.vector.Vector;
import java.util.Collections;
import java.util.List;

/** Computes a column's default for each row of a writer that leaves the column out. */
public final class ColumnDefaults {
    private ColumnDefaults() {}

    public static Vector values(Column column, int rows, Session session, QueryPlanner queries) {
        return values(of(column, session), rows, session, queries);
    }

    static Expr of(Column column, Session session) {
        return DefaultValues.of(column, session.environment(LocalNames.NONE));
    }

    /** The value is worked out for each row, as GENERATE_UUID() needs. */
    static Vector values(Expr value, int rows, Session session, QueryPlanner queries) {
        if (value instanceof Literal literal) {
            return Vector.of(value.type(), Collections.nCopies(rows, literal.value()));
        }
        Rel plan = new Rel.Project(
                new Rel.Values(List.of(), Collections.nCopies(rows, List.of())), List.of(Assignment.of("", value)));
        return Vector.of(
                value.type(),
                queries.execution(plan, session).open().toList().stream()
                        .map(row -> row.get(0))
                        .toList());
    }
}

package dev.coppice.job.write;

import dev.coppice.job.query.Queries;
import dev.coppice.job.session.Bindings;
import dev.coppice.job.session.Session;
import dev.coppice.model.Column;
import dev.coppice.model.Vector;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.plan.Rel;
import java.util.Collections;

/** The values of a column that a writer leaves out. */
public final class ColumnDefaults {

    private ColumnDefaults() {}

    /** The default is evaluated for each row, as GENERATE_UUID() needs. */
    public static Vector values(Column column, int rows, Session session, Queries queries) {
        if (column.defaultValue() == null) {
            return Vector.of(column.type(), Collections.nCopies(rows, null));
        }
        SqlParser.expression(column.defaultValue());
        String sql = "SELECT CAST((" + column.defaultValue() + "\n) AS "
                + column.type().sql() + ") FROM UNNEST(GENERATE_ARRAY(1, " + rows + "))";
        Rel plan = new QueryAnalyzer(session.environment(Bindings.NONE)).query(sql);
        return Vector.of(
                column.type(),
                queries.prepare(plan, session).open().toList().stream()
                        .map(row -> row.get(0))
                        .toList());
    }
}

package dev.coppice.execution.query;

import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.sql.plan.Rel;
import dev.coppice.vector.RowStream;
import java.io.Serializable;
import java.util.function.UnaryOperator;

/**
 * Describes the files that a cluster is to make of a query's rows.
 *
 * @param arrangement gives the query's plan one column for each that the files hold
 * @param rule checks and settles the rows before they are written
 */
public record Build(Schema schema, Layout layout, UnaryOperator<Rel> arrangement, Rule rule) {

    /** It may run on a worker, so it holds values only. */
    public interface Rule extends Serializable {
        Rule NONE = rows -> rows;

        RowStream apply(RowStream rows);

        default Rule then(Rule next) {
            return rows -> next.apply(apply(rows));
        }
    }
}

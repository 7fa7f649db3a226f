package dev.coppice.execution.result;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.metadata.Column;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SortKey;
import java.util.List;
import java.util.Optional;

/** Gives a stored result in another order. It is sorted once, and then paged like any other. */
public final class SortedResults {
    private final Results results;
    private final QueryPlanner queries;
    private final Cache<Key, TableId> sorted =
            Caffeine.newBuilder().maximumSize(100).build();

    private record Key(TableId result, int column, boolean descending) {}

    public SortedResults(Results results, QueryPlanner queries) {
        this.results = results;
        this.queries = queries;
    }

    public Result sort(Result result, int column, boolean descending, Session session) {
        List<Column> columns = result.schema().columns();
        if (column < 0
                || column >= columns.size()
                || !columns.get(column).type().isOrderable()) {
            throw CoppiceException.invalid("The result cannot be sorted by column " + (column + 1));
        }
        Key key = new Key(result.id(), column, descending);
        return Optional.ofNullable(sorted.getIfPresent(key))
                .flatMap(results::find)
                .orElseGet(() -> {
                    Scan scan = Scan.of(result.asTable(), columns);
                    Rel plan = new Rel.Sort(
                            scan, List.of(new SortKey(scan.columns().get(column), descending, !descending)));
                    Result fresh = results.store(
                            result.schema(), queries.execution(plan, session).open(), session);
                    sorted.put(key, fresh.id());
                    return fresh;
                });
    }
}

package dev.coppice.advisor;

import dev.coppice.common.CoppiceException;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.pruning.explain.Rewrites;
import dev.coppice.session.LocalNames;
import dev.coppice.session.Session;
import dev.coppice.sql.analysis.QueryAnalyzer;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Proposes an equivalent form of a query that processes fewer bytes, and says how many it processes. */
public record Offer(Rewrites.Rewrite rewrite, long bytesProcessed) {
    private static final int MAX_TRIED = 12;

    /** Each rewrite is planned as a query of its own, so its figure is exact. Only a lone query has any. */
    public static List<Offer> of(String sql, Session session, QueryPlanner queries) {
        if (!session.locals().zone().isUtc()) {
            // A rewrite's text counts on the default zone.
            return List.of();
        }
        Supplier<QueryAnalyzer> analyzer = () -> new QueryAnalyzer(session.environment(LocalNames.NONE));
        ToLongFunction<String> bytes = text ->
                queries.prepare(analyzer.get().query(text), session).estimate().bytesProcessed();
        try {
            long before = bytes.applyAsLong(sql);
            return Rewrites.of(sql, analyzer.get(), constants -> queries.evaluate(constants, session.progress()))
                    .stream()
                    .limit(MAX_TRIED)
                    .map(rewrite -> new Offer(rewrite, bytes.applyAsLong(rewrite.sql())))
                    .filter(offer -> offer.bytesProcessed < before)
                    .toList();
        } catch (CoppiceException notAQueryOnItsOwn) {
            return List.of();
        }
    }
}

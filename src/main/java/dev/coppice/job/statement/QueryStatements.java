package dev.coppice.job.statement;

import dev.coppice.job.query.PreparedQuery;
import dev.coppice.job.query.Queries;
import dev.coppice.job.record.Effect;
import dev.coppice.job.record.Report;
import dev.coppice.job.result.Outcome;
import dev.coppice.job.result.Result;
import dev.coppice.job.result.ResultCache;
import dev.coppice.job.result.Results;
import dev.coppice.job.session.Bindings;
import dev.coppice.job.session.Session;
import dev.coppice.job.session.StatementEnvironment;
import dev.coppice.job.write.Delivery;
import dev.coppice.model.Schema;
import dev.coppice.model.Table;
import dev.coppice.sql.analysis.QueryAnalyzer;
import dev.coppice.sql.analysis.ResultNames;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.plan.Rel;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a statement that is a bare query: from the cache, into an anonymous table, or into a destination. */
final class QueryStatements {
    private static final String SELECT = "SELECT";

    private final Queries queries;
    private final Results results;
    private final ResultCache cache;

    QueryStatements(Queries queries, Results results) {
        this.queries = queries;
        this.results = results;
        this.cache = new ResultCache(results);
    }

    /** For a statement inside a script, pass a request with the cache off. */
    Outcome run(QueryContext query, QueryRequest request, Bindings bindings, Session session) {
        StatementEnvironment environment = session.environment(bindings);
        QueryAnalyzer analyzer = new QueryAnalyzer(environment);
        Rel plan = analyzer.query(query);
        Schema schema = schemaOf(plan, request);
        Report report = reportOf(environment);
        Delivery delivery = request.destination() == null ? null : new Delivery(session, request.destination(), schema);
        if (session.isRehearsal()) {
            return Outcome.of(report, queries.prepare(plan, session)).withRows(schema, null);
        }
        if (delivery != null) {
            PreparedQuery prepared = Billing.charged(plan, queries, session);
            delivery.write(prepared, queries);
            Table table = delivery.target();
            return Outcome.of(report.withEffect(Effect.Operation.WRITE, table.id()), prepared)
                    .withRows(table.schema(), table.id());
        }
        Optional<ResultCache.Key> key = environment
                .dependencies()
                .fingerprint()
                .filter(versions -> request.useCache() && analyzer.isCacheable() && !session.inTransaction())
                .map(versions -> ResultCache.Key.of(session, request.sql(), request.parameters(), versions));
        Optional<Result> cached = key.flatMap(
                        known -> cache.find(known, session.access().snapshot()))
                .filter(found -> isSound(found, environment, session));
        if (cached.isPresent()) {
            return Outcome.of(report.asCacheHit()).withRows(schema, cached.get().id());
        }
        PreparedQuery prepared = Billing.charged(plan, queries, session);
        Result result = results.store(schema, prepared, session);
        key.ifPresent(known -> cache.put(known, result));
        return Outcome.of(report, prepared).withRows(schema, result.id());
    }

    private boolean isSound(Result cached, StatementEnvironment environment, Session session) {
        Stream<Table> sources =
                environment.dependencies().tables().stream().flatMap(id -> session.snapshot().findTable(id).stream());
        return !queries.isAnyKnownDamaged(Stream.concat(sources, Stream.of(cached.asTable())));
    }

    private static Schema schemaOf(Rel plan, QueryRequest request) {
        return request.destination() == null
                ? ResultNames.schema(plan.columns())
                : ResultNames.tableSchema(plan.columns());
    }

    private static Report reportOf(StatementEnvironment environment) {
        return Report.of(SELECT).withReferencedTables(environment.dependencies().tables());
    }
}

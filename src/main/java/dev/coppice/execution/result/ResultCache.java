package dev.coppice.execution.result;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.coppice.catalog.snapshot.Snapshot;
import dev.coppice.common.Names;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.TableId;
import dev.coppice.session.Parameters;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Expr;
import dev.coppice.type.SqlLiterals;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the result of an earlier run of the same query. The key has the version of everything that the query read, so
 * nothing needs invalidating: after a change, the old entry is never asked for again.
 */
public final class ResultCache {
    private final Results results;
    private final Cache<Key, TableId> entries =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    /** Two runs with equal keys have the same answer. */
    public record Key(String user, ProjectId project, HashCode request, List<Object> versions) {

        public static Key of(Session session, String sql, Parameters parameters, List<Object> versions) {
            String request = session.defaultDataset() + "\n" + literals(parameters) + "\n" + sql;
            return new Key(
                    session.user().identity(),
                    session.project(),
                    Hashing.sha256().hashUnencodedChars(request),
                    versions);
        }

        private static String literals(Parameters parameters) {
            Function<Expr.Literal, String> text =
                    literal -> literal.type().sql() + " " + SqlLiterals.of(literal.type(), literal.value());
            return Stream.concat(
                            new TreeMap<>(parameters.named())
                                    .entrySet().stream()
                                            .map(entry -> Names.quote(entry.getKey()) + text.apply(entry.getValue())),
                            parameters.positional().stream().map(text))
                    .collect(Collectors.joining(", "));
        }
    }

    public ResultCache(Results results) {
        this.results = results;
    }

    /** A result that a script left may have closed over what its earlier statements read. */
    public Optional<Result> find(Key key, Snapshot current) {
        return Optional.ofNullable(entries.getIfPresent(key))
                .flatMap(results::find)
                .filter(result -> result.isReadableIn(current));
    }

    public void put(Key key, Result result) {
        entries.put(key, result.id());
    }
}

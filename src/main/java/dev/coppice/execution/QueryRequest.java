package dev.coppice.execution;

import dev.coppice.common.Position;
import dev.coppice.common.id.DatasetId;
import dev.coppice.execution.load.FileInput;
import dev.coppice.execution.write.Destination;
import dev.coppice.metadata.EngineKind;
import dev.coppice.session.Parameters;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request gives SQL text and the settings that it runs under.
 *
 * @param origin where the text begins in a longer one, by which its errors are placed
 * @param tableDefinitions files that the text may query as tables, by these names
 */
public record QueryRequest(
        String sql,
        @Nullable DatasetId defaultDataset,
        Parameters parameters,
        boolean useCache,
        @Nullable Long maximumBytesBilled,
        @Nullable Destination destination,
        @Nullable EngineKind engine,
        ScriptOptions scriptOptions,
        Position origin,
        Map<String, FileInput> tableDefinitions) {

    public static QueryRequest of(String sql) {
        return new QueryRequest(
                sql, null, Parameters.EMPTY, true, null, null, null, ScriptOptions.DEFAULT, Position.START, Map.of());
    }

    public QueryRequest withDefaultDataset(@Nullable DatasetId dataset) {
        return new QueryRequest(
                sql,
                dataset,
                parameters,
                useCache,
                maximumBytesBilled,
                destination,
                engine,
                scriptOptions,
                origin,
                tableDefinitions);
    }

    /** The text, moved to its origin, so that a parser's positions are those that the user sees. */
    public String placedSql() {
        return origin.padding() + sql;
    }

    public QueryRequest withCache(boolean use) {
        return new QueryRequest(
                sql,
                defaultDataset,
                parameters,
                use,
                maximumBytesBilled,
                destination,
                engine,
                scriptOptions,
                origin,
                tableDefinitions);
    }

    public QueryRequest withMaximumBytesBilled(@Nullable Long bytes) {
        return new QueryRequest(
                sql,
                defaultDataset,
                parameters,
                useCache,
                bytes,
                destination,
                engine,
                scriptOptions,
                origin,
                tableDefinitions);
    }

    public QueryRequest withDestination(@Nullable Destination changed) {
        return new QueryRequest(
                sql,
                defaultDataset,
                parameters,
                useCache,
                maximumBytesBilled,
                changed,
                engine,
                scriptOptions,
                origin,
                tableDefinitions);
    }

    /** @param asked null to leave the choice to the server */
    public QueryRequest withEngine(@Nullable EngineKind asked) {
        return new QueryRequest(
                sql,
                defaultDataset,
                parameters,
                useCache,
                maximumBytesBilled,
                destination,
                asked,
                scriptOptions,
                origin,
                tableDefinitions);
    }

    public QueryRequest withOrigin(Position start) {
        return new QueryRequest(
                sql,
                defaultDataset,
                parameters,
                useCache,
                maximumBytesBilled,
                destination,
                engine,
                scriptOptions,
                start,
                tableDefinitions);
    }
}

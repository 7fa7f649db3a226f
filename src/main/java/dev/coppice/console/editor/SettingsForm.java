package dev.coppice.console.editor;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.TableId;
import dev.coppice.console.DestinationForm;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.WriteMode;
import dev.coppice.metadata.EngineKind;
import dev.coppice.workspace.QuerySettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The fields of Query settings. An editor sends them with its text, so that it runs under the settings that it shows,
 * whatever another window has chosen since.
 */
record SettingsForm(
        @Nullable String useCache,
        @Nullable Long timeout,
        @Nullable Long maximumBytesBilled,
        @Nullable EngineKind engine,
        @Nullable String into,
        @Nullable String datasetId,
        @Nullable String table,
        @Nullable WriteMode writeMode,
        @Nullable String useSession) {
    private static final long MAX_TIMEOUT_SECONDS = Duration.ofDays(7).toSeconds();

    QuerySettings settings() {
        if (timeout != null && (timeout < 1 || timeout > MAX_TIMEOUT_SECONDS)) {
            throw CoppiceException.invalid("The job timeout must be from 1 to " + MAX_TIMEOUT_SECONDS + " seconds.");
        }
        if (maximumBytesBilled != null && maximumBytesBilled < 1) {
            throw CoppiceException.invalid("Maximum bytes billed must be at least 1. Leave it empty for no limit.");
        }
        DestinationForm destination = new DestinationForm(datasetId, table, writeMode);
        return new QuerySettings(
                useCache != null,
                timeout,
                maximumBytesBilled,
                "table".equals(into) ? destination.destination().decorated() : null,
                destination.mode().name(),
                engine,
                useSession != null);
    }

    QueryRequest applyTo(QueryRequest request) {
        QuerySettings settings = settings();
        TableId target = settings.destination();
        return request.withCache(settings.useCache())
                .withEngine(engine)
                .withMaximumBytesBilled(maximumBytesBilled)
                .withDestination(
                        target == null ? null : Destination.of(target, WriteMode.valueOf(settings.writeMode())));
    }

    @Nullable
    Duration timeLimit() {
        return timeout == null ? null : Duration.ofSeconds(timeout);
    }
}

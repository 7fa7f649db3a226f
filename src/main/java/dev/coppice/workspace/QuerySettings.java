package dev.coppice.workspace;

import dev.coppice.common.id.TableId;
import dev.coppice.metadata.EngineKind;
import org.jspecify.annotations.Nullable;

/**
 * How an editor tab runs its queries.
 *
 * @param writeMode the API's name for what to do with the rows that the destination has already
 * @param engine null to leave the choice to the server
 */
public record QuerySettings(
        boolean useCache,
        @Nullable Long timeoutSeconds,
        @Nullable Long maximumBytesBilled,
        @Nullable TableId destination,
        String writeMode,
        @Nullable EngineKind engine) {
    public static final QuerySettings DEFAULT = new QuerySettings(true, null, null, null, "WRITE_EMPTY", null);

    /** What a new tab takes over. A destination stays behind, where it cannot be overwritten by surprise. */
    QuerySettings inherited() {
        return new QuerySettings(useCache, timeoutSeconds, maximumBytesBilled, null, DEFAULT.writeMode, engine);
    }
}

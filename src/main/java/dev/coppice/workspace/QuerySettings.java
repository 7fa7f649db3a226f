package dev.coppice.workspace;

import dev.coppice.common.id.TableId;
import dev.coppice.metadata.EngineKind;
import org.jspecify.annotations.Nullable;
import org.springframework.data.relational.core.mapping.Embedded;

/**
 * Says how an editor tab runs its queries.
 *
 * @param writeMode the API's name for what to do with the rows that the destination has already
 * @param engine null to leave the choice to the server
 */
public record QuerySettings(
        boolean useCache,
        @Nullable Long timeoutSeconds,
        @Nullable Long maximumBytesBilled,

        @Embedded.Nullable(prefix = "DESTINATION_") @Nullable
        TableId destination,

        String writeMode,
        @Nullable EngineKind engine,
        boolean useSession) {
    public static final QuerySettings DEFAULT = new QuerySettings(true, null, null, null, "WRITE_EMPTY", null, false);
}

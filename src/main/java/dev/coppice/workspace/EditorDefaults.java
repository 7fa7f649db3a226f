package dev.coppice.workspace;

import dev.coppice.catalog.store.Inserts;
import dev.coppice.metadata.EngineKind;
import org.jspecify.annotations.Nullable;
import org.springframework.data.annotation.Id;
import org.springframework.data.repository.ListCrudRepository;

/** What a user's next tab takes from the settings that they chose last. Not a destination, lest it be overwritten by surprise, nor session mode. */
record EditorDefaults(
        @Id String owner,
        boolean useCache,
        @Nullable Long timeoutSeconds,
        @Nullable Long maximumBytesBilled,
        @Nullable EngineKind engine) {
    interface Repository extends ListCrudRepository<EditorDefaults, String>, Inserts<EditorDefaults> {}

    static EditorDefaults of(String owner, QuerySettings chosen) {
        return new EditorDefaults(
                owner, chosen.useCache(), chosen.timeoutSeconds(), chosen.maximumBytesBilled(), chosen.engine());
    }

    QuerySettings toSettings() {
        return new QuerySettings(
                useCache, timeoutSeconds, maximumBytesBilled, null, QuerySettings.DEFAULT.writeMode(), engine, false);
    }
}

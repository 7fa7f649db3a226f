package dev.coppice.session;

import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Optional;

/** Finds tables that have a name but are not in the catalog: INFORMATION_SCHEMA's, and stored results. */
public interface VirtualTables {

    /** The table, if this path is one of ours. It holds only what the session's user may see. */
    Optional<Table> find(List<String> path, NameResolver paths, Session session);
}

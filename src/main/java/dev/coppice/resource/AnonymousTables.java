package dev.coppice.resource;

import dev.coppice.access.Access;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Table;
import java.util.Optional;

/** Finds the tables that hold queries' results, which have ids but are not in the catalog. */
public interface AnonymousTables {
    /** Empty if the id is not an anonymous table's. It throws if the result has expired, or the user may not read it. */
    Optional<Table> find(TableId id, Access access);
}

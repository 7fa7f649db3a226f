package dev.coppice.history;

import dev.coppice.common.id.ResourceId;

/** Records what a statement did to the catalog, or which table a job wrote. */
public record Effect(Operation operation, ResourceId target) {

    public enum Operation {
        CREATE,
        REPLACE,
        ALTER,
        DROP,
        SKIP,
        WRITE
    }
}

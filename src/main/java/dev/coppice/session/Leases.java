package dev.coppice.session;

import dev.coppice.catalog.Catalog;
import dev.coppice.catalog.Lease;
import dev.coppice.catalog.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;

/** Keeps the files of the snapshots that a session reads from being deleted, until it releases them. */
final class Leases {
    private final Catalog catalog;
    private final List<Lease> held = new ArrayList<>();

    Leases(Catalog catalog) {
        this.catalog = catalog;
    }

    Snapshot latest() {
        return hold(catalog.lease());
    }

    Snapshot withPast() {
        return hold(catalog.leaseWithPast());
    }

    private Snapshot hold(Lease lease) {
        held.add(lease);
        return lease.snapshot();
    }

    void release() {
        held.forEach(Lease::close);
        held.clear();
    }
}

package dev.coppice.execution.query;

import dev.coppice.access.Arrangement;
import dev.coppice.access.Need;
import dev.coppice.bucket.BucketPath;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Table;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;

/** Holds a plan's scans to what its user may read. The session's environment has checked the tables themselves. */
final class ScanAccess {
    private ScanAccess() {}

    /** Checks the columns of an optimized plan, and hides the order of rows that a denied column has sorted. */
    static Rel guard(Rel plan, Session session) {
        for (Scan scan : plan.scans()) {
            Table table = scan.table();
            if (!(table.definition() instanceof Definition.Computed)) {
                session.accessControl().authorizeColumns(table, ScanInputs.neededBy(scan));
            }
            if (table.definition() instanceof Definition.External external) {
                external.source()
                        .allUris()
                        .forEach(uri -> session.accessControl()
                                .relyOn(new Need.Bucket(BucketPath.parse(uri).bucket())));
            }
        }
        return new StoredOrder(table -> !relyOnOrder(table, session)).hiddenIn(plan);
    }

    /** Whether the user may know the order. If so the answer shows it, and stays readable only while they may. */
    private static boolean relyOnOrder(Table table, Session session) {
        Need order = Arrangement.ORDER.columns(table, session.snapshot());
        boolean allowed = session.access().allows(order);
        if (allowed) {
            session.accessControl().relyOn(order);
        }
        return allowed;
    }
}

package dev.coppice.job.query;

import dev.coppice.access.Access;
import dev.coppice.access.Arrangement;
import dev.coppice.access.Need;
import dev.coppice.job.session.Session;
import dev.coppice.model.Column;
import dev.coppice.model.Definition;
import dev.coppice.model.Table;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.sql.plan.SortKey;
import dev.coppice.transfer.BucketPath;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/** Holds a plan's scans to what its user may read. The session's environment has checked the tables themselves. */
final class ScanAccess {
    private ScanAccess() {}

    /** Checks the columns of an optimized plan, and hides the order of rows that a denied column has sorted. */
    static Rel guard(Rel plan, Session session) {

        Set<UUID> tables = new HashSet<>();
        for (Scan scan : plan.scans()) {
            Table table = scan.table();
            session.authorizeColumns(table, ScanInputs.neededBy(scan));
            if (table.definition() instanceof Definition.External external) {
                external.source()
                        .uris()
                        .forEach(uri -> session.relyOn(
                                new Need.Bucket(BucketPath.parse(uri).bucket())));
            } else if (hidesOrder(table, session)) {
                tables.add(table.key());
            }
        }
        return tables.isEmpty()
                ? plan
                : plan.rewrite(node -> node instanceof Scan scan
                                && tables.contains(scan.table().key())
                        ? sorted(scan)
                        : node);
    }

    private static boolean hidesOrder(Table table, Session session) {
        Access access = session.access();
        // Looking at every file is left to the few tables that have restricted columns.
        return !access.allows(Need.Columns.of(table, table.schema().columns(), session.snapshot()))
                && !access.allows(Arrangement.ORDER.columns(table, session.snapshot()));
    }

    /** In the order of the values that are read, which tells nothing else. The target of DML gives the user no rows. */
    private static Rel sorted(Scan scan) {
        if (scan.bindings().isEmpty() || ScanInputs.neededBy(scan).contains(Column.FILE_ROW)) {
            return scan;
        }
        Rel sorted = new Rel.Sort(
                scan,
                scan.columns().stream()
                        .map(column -> SortKey.ascending(
                                column.type().isOrderable() ? column : Functions.call("TO_JSON_STRING", column)))
                        .toList());
        // Without a limit, an engine may leave out a sort whose order nothing above it promises to keep.
        return new Rel.Limit(sorted, scan.table().files().rows(), 0);
    }
}

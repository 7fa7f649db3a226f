package dev.coppice.execution.query;

import dev.coppice.session.Session;
import dev.coppice.sql.plan.Scan;

/** Makes users' files ready for a scan of an external table. */
public interface ExternalTables {

    /** Reads them afresh. A dry run never calls this, so its figures leave external tables out, as BigQuery's may. */
    ScanInput open(Scan scan, Session session);
}

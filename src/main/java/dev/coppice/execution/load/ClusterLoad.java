package dev.coppice.execution.load;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.engine.Cluster;
import dev.coppice.execution.load.LoadTask.Read;
import dev.coppice.execution.query.QueryExecution;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.query.ScratchTable;
import dev.coppice.execution.write.Destination;
import dev.coppice.execution.write.DestinationWriter;
import dev.coppice.format.option.FileFormat;
import dev.coppice.format.read.FileRequest;
import dev.coppice.history.Placement;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Schema;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A load on the cluster. Workers turn the users' files into plain table files. Where the table wants its rows otherwise,
 * a query over those files then writes them as it does.
 */
record ClusterLoad(QueryPlanner queries, Session session, Placement placement) {

    Loads.Loaded load(FileRequest request, Map<String, String> options, Destination destination) {
        if (request.format() == FileFormat.PARQUET) {
            queries.router().cluster().sendEmbeddedEngine(session.progress());
        }
        List<Read> parts = new ArrayList<>();
        List<DataFile> plain = session.gather(staging -> {
            parts.addAll(read(LoadTask.of(request, options, staging)));
            return parts.stream().flatMap(part -> part.files().stream()).toList();
        });
        List<String> notes =
                parts.stream().flatMap(part -> part.notes().stream()).toList();
        long badRows = parts.stream().mapToLong(Read::badRows).sum();
        Schema schema = parts.get(0).schema();
        DestinationWriter writer = new DestinationWriter(session, destination, schema);
        if (writer.takesPlainFiles()) {
            writer.commit(plain);
            return new Loads.Loaded(plain, notes, badRows, placement);
        }
        QueryExecution rows = queries.execution(Scan.of(ScratchTable.over(schema, plain), schema.columns()), session)
                .placedAt(placement);
        List<DataFile> arranged = writer.write(rows, queries);
        return new Loads.Loaded(arranged, notes, badRows, Objects.requireNonNull(rows.placement()));
    }

    /** A row that does not fit may change how all the files are read, and bad rows are counted over them all. */
    private List<Read> read(LoadTask task) {
        List<Cluster.Task<Read>> portions = task.portions();
        if (portions.size() > 1) {
            Optional<List<Read>> parts = readCleanly(portions);
            if (parts.isPresent()) {
                return parts.get();
            }
            session.notes().add("Some rows did not fit the first ones, so one Spark task read all the files again.");
        }
        return run(List.of(task.whole()));
    }

    private Optional<List<Read>> readCleanly(List<Cluster.Task<Read>> portions) {
        try {
            return Optional.of(run(portions)).filter(parts -> parts.stream().allMatch(part -> part.badRows() == 0));
        } catch (CoppiceException e) {
            if (e.reason() != Reason.INVALID) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private List<Read> run(List<Cluster.Task<Read>> tasks) {
        return queries.router().cluster().run("Reading files", tasks, session.progress());
    }
}

package dev.coppice.execution.query;

import static java.util.Objects.requireNonNull;

import dev.coppice.engine.Cluster;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.FileGroup;
import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Schema;
import dev.coppice.pruning.Reading;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.storage.SliceTask;
import dev.coppice.storage.SliceTasks;
import dev.coppice.storage.StagingDirectory;
import dev.coppice.storage.Storage;
import dev.coppice.storage.scan.SplitCache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** One pruned plan on the cluster. Workers check and slice the surviving files, run the plan, and write its rows. */
final class ClusterRun implements AutoCloseable {
    private final Cluster cluster;
    private final ScanInputs inputs;
    private final Function<Scan, Reading> readings;
    private final Session session;
    private final SliceTasks sliceTasks;
    private final List<ScanInput> madeHere = new ArrayList<>();
    private final Map<Scan, List<FileGroup>> groups = new HashMap<>();
    private long bytesRead;

    ClusterRun(Cluster cluster, ScanInputs inputs, Function<Scan, Reading> readings, Session session) {
        this.cluster = cluster;
        this.inputs = inputs;
        this.readings = readings;
        this.session = session;
        this.sliceTasks = new SliceTasks(inputs.storage());
    }

    static Optional<String> refusal(Cluster cluster, Rel plan) {
        return plan.scans().stream().anyMatch(scan -> scan.table().definition() instanceof Definition.External)
                ? Optional.of("Spark does not read external tables.")
                : cluster.refusal(plan);
    }

    List<DataFile> write(Rel plan, Build build, StagingDirectory staging) {
        List<DataFile> files = sliceTasks.confirming(() -> run(plan, build, staging));
        madeHere.forEach(input -> input.confirm().run());
        return files;
    }

    private List<DataFile> run(Rel plan, Build build, StagingDirectory staging) {
        open(plan.scans());
        Schema schema = build.schema();
        Layout layout = build.layout();
        Build.Rule rule = build.rule();
        List<List<DataFile>> shares = cluster.run(
                new Cluster.Query(plan, scan -> requireNonNull(groups.get(scan)), layout.storedColumns(schema), layout),
                (rows, progress) -> staging.storage().begin().add(schema, layout, rule.apply(rows), progress),
                session.progress());
        return shares.stream().flatMap(List::stream).toList();
    }

    private void open(List<Scan> scans) {
        Map<Scan, List<SliceTask>> planned = new LinkedHashMap<>();
        for (Scan scan : scans.stream().distinct().toList()) {
            if (scan.table().definition() instanceof Definition.Computed) {
                ScanInput input = inputs.open(scan, readings, SplitCache.NONE, session);
                madeHere.add(input);
                groups.put(scan, input.groups());
            } else {
                planned.put(scan, sliceTasksOf(scan));
            }
        }
        List<Cluster.Task<SliceTask.Done>> tasks = planned.values().stream()
                .flatMap(List::stream)
                .<Cluster.Task<SliceTask.Done>>map(sliceTask -> progress -> sliceTask.run())
                .toList();
        List<SliceTask.Done> rest = cluster.run("Opening files", tasks, session.progress());
        for (Map.Entry<Scan, List<SliceTask>> scan : planned.entrySet()) {
            List<SliceTask.Done> done = rest.subList(0, scan.getValue().size());
            rest = rest.subList(done.size(), rest.size());
            groups.put(scan.getKey(), sliceTasks.join(done));
            if (scan.getKey().table().definition().hasFiles()) {
                bytesRead += done.stream().mapToLong(SliceTask.Done::bytesRead).sum();
            }
        }
    }

    private List<SliceTask> sliceTasksOf(Scan scan) {
        if (scan.table().definition().hasFiles()) {
            Reading reading = readings.apply(scan);
            return sliceTasks.toOpen(reading.blocks(), ScanInputs.neededBy(scan), reading.mustBeExact());
        }
        Storage storage = inputs.storage();
        return sliceTasks.toOpen(
                scan.table().files().stream().map(storage::allBlocks).toList(), ScanInputs.neededBy(scan), false);
    }

    long bytesRead() {
        return bytesRead;
    }

    @Override
    public void close() {
        madeHere.forEach(input -> input.release().run());
        sliceTasks.close();
    }
}

package dev.coppice.server;

import dev.coppice.catalog.Catalog;
import dev.coppice.history.JobRecord;
import dev.coppice.history.Report;
import dev.coppice.job.JobRunner;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.stereotype.Component;

/** Jobs, bytes and the cache, under {@code /actuator/metrics}. */
@Component
final class Metrics implements MeterBinder {
    private final JobRunner jobs;
    private final Catalog catalog;

    Metrics(JobRunner jobs, Catalog catalog) {
        this.jobs = jobs;
        this.catalog = catalog;
    }

    @Override
    public void bindTo(MeterRegistry meters) {
        Gauge.builder("coppice.jobs.unfinished", jobs::unfinishedJobs).register(meters);
        Gauge.builder(
                        "coppice.bytes.stored",
                        () -> catalog.snapshot()
                                .allTables()
                                .mapToLong(table -> table.files().physicalBytes())
                                .sum())
                .register(meters);
        Gauge.builder("coppice.bytes.history", catalog::historyBytes).register(meters);
        jobs.onDone(job -> {
            // A script's own figures are the sum of its statements'.
            if (job.submission().parentId() == null) {
                count(job, meters);
            }
        });
    }

    private static void count(JobRecord job, MeterRegistry meters) {
        String outcome = job.failure() == null ? "ok" : job.failure().reason().code();
        meters.timer("coppice.jobs", "type", job.submission().type().name(), "outcome", outcome)
                .record(job.elapsed());
        Report report = job.report();
        meters.counter("coppice.bytes.processed")
                .increment((double) report.figures().bytesProcessed());
        meters.counter("coppice.bytes.read").increment((double) report.figures().bytesRead());
        if (job.failure() == null && report.statementType().equals("SELECT")) {
            meters.counter("coppice.cache", "result", report.cacheHit() ? "hit" : "miss")
                    .increment();
        }
    }
}

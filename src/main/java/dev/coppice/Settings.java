package dev.coppice;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * Binds the {@code coppice.*} properties that configure a server.
 *
 * @param memoryLimit for the engine, beside the JVM's heap; past it, queries spill to disk
 * @param scanCache how much of the disk may hold often read rows in the engine's own format; 0 for none
 * @param historyBudget how much of the disk may hold tables' past; 0 for none, and null for the default
 * @param adminPassword makes the first account, and with it turns signing in on
 * @param adminToken an API token of that account, which it makes too
 * @param ephemeral whether the data is in a temporary directory, in place of {@code dataDir}, and goes at exit
 * @param seed the folder to fill a data directory from, once; empty for none
 * @param openNetwork lets an ephemeral server that has no accounts listen beyond loopback
 */
@ConfigurationProperties("coppice")
public record Settings(
        Path dataDir,
        DataSize memoryLimit,
        @DefaultValue("10GB") DataSize scanCache,
        @Nullable DataSize historyBudget,
        @DefaultValue Sample sample,
        @DefaultValue("") String adminPassword,
        @DefaultValue("") String adminToken,
        @DefaultValue Spark spark,
        boolean ephemeral,
        @DefaultValue("") String seed,
        boolean openNetwork) {

    /** An ephemeral server has no sample unless it is asked for one. */
    public double sampleScale() {
        return Objects.requireNonNullElse(sample.scale(), ephemeral ? 0 : 0.2);
    }

    /** A scale of 1 is the real number of questions, and 0 is no sample. */
    public record Sample(@Nullable Double scale) {}

    /**
     * @param remote the address of a Spark Connect server; empty for none
     * @param threshold a job that has more than this to read after pruning goes to Spark
     * @param preferred whether smaller ones do too
     * @param patience how long the cluster may give no answer, or run no task, before its jobs fail
     */
    public record Spark(
            @DefaultValue("") String remote,
            @DefaultValue("10GB") DataSize threshold,
            @DefaultValue("false") boolean preferred,
            @DefaultValue("2m") Duration patience) {}
}

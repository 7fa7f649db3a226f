package dev.coppice;

import java.nio.file.Path;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The {@code coppice.*} settings.
 *
 * @param memoryLimit for the engine, beside the JVM's heap; past it, queries spill to disk
 * @param adminPassword makes the first account, and with it turns signing in on
 */
@ConfigurationProperties("coppice")
public record Settings(
        Path dataDir,
        DataSize memoryLimit,
        @DefaultValue Sample sample,
        @DefaultValue("") String adminPassword) {

    /** A scale of 1 is the real number of questions, and 0 is no sample. */
    public record Sample(@DefaultValue("0.2") double scale) {}
}

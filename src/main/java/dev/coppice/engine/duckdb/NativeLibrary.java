package dev.coppice.engine.duckdb;

import com.google.common.base.Throwables;
import dev.coppice.common.CoppiceException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** Starts DuckDB, or says in one line why its native library cannot run here. */
public final class NativeLibrary {
    private NativeLibrary() {}

    /** Unpacks and links it ahead of {@link #connect}, which reports any failure. */
    public static void load() {
        checkPlatform();
        try {
            Class.forName("org.duckdb.DuckDBNative");
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    static DuckDBConnection connect(Properties options) throws SQLException {
        checkPlatform();
        try {
            // DriverManager does not see a driver in a Spark worker's class loader.
            return (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
        } catch (LinkageError e) {
            throw CoppiceException.invalid("Coppice cannot load DuckDB's library. On Alpine, build it with -Pmusl."
                    + " Elsewhere, set java.io.tmpdir to a folder with room, in which programs may run. "
                    + Throwables.getRootCause(e).getMessage());
        }
    }

    /** Left to find this out, the driver prints a stack trace. */
    private static void checkPlatform() {
        String system = System.getProperty("os.name");
        String processor = System.getProperty("os.arch");
        if (DuckDBDriver.class.getResource(resourceName(system, processor)) == null) {
            throw CoppiceException.invalid("Coppice cannot run on " + system + " (" + processor
                    + "): this build has no DuckDB library for it. The README lists the platforms.");
        }
    }

    private static String resourceName(String system, String processor) {
        String family = system.toLowerCase(Locale.ROOT).split(" ", 2)[0];
        return "/libduckdb_java.so_" + (family.equals("mac") ? "macos" : family) + "_"
                + processor.replace("x86_64", "amd64").replace("aarch64", "arm64");
    }
}

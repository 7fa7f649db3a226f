package dev.coppice.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThatNoException;

import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class RunnerTest {
    /** Or whoever cancels a job, or resets the server, fails for coming a moment late. */
    @Test
    void anInterruptMayFindTheStatementClosed() throws SQLException {
        Runner runner =
                new Runner(NativeLibrary.connect(new Properties()), new Request.Mode(false, true, true, false, true));
        runner.close();
        assertThatNoException().isThrownBy(runner::interrupt);
    }
}

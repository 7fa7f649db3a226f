package dev.coppice.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.Coppice;
import dev.coppice.testing.ChildJvm;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeLibraryTest {
    @Test
    void aPlatformWithNoLibraryGetsOneLine(@TempDir Path folder) throws Exception {
        Process server = ChildJvm.start(
                List.of("-Dos.arch=riscv64"), Coppice.class, "--server.port=0", "--coppice.data-dir=" + folder);
        String output = new String(server.getInputStream().readAllBytes(), UTF_8);

        assertThat(server.waitFor()).isEqualTo(1);
        assertThat(output)
                .contains("(riscv64): this build has no DuckDB library")
                .doesNotContain("\tat ");
    }
}

package io.jenkins.plugins.dbt.core.process;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebugReportTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            path: shop.duckdb               | ONE_WORKSPACE
            path: :memory:                  | ONE_WORKSPACE
            path: ****                      | ONE_WORKSPACE
            path: /agent/job/shop.duckdb    | ONE_WORKSPACE
            path: /data/shop.duckdb         | ONE_AGENT
            host: 127.0.0.1                 | ONE_AGENT
            path: md:shop                   | EVERY_AGENT
            http_path: sql/warehouses/1     | EVERY_AGENT
            host: warehouse.example.com     | EVERY_AGENT
            """)
    void tellsWhoSeesTheTables(String line, DebugReport.Reach reach) {
        DebugReport report = new DebugReport();
        report.add("04:30:55  python path: /opt/python\n04:30:56  Connection:\n04:30:56    " + line + "\n");

        assertThat(report.reach("/agent/job")).isEqualTo(reach);
    }

    @Test
    void readsTheFormOfDbt2() {
        DebugReport report = new DebugReport();
        report.add("""
                 Debugging adapter type: duckdb (remote)
                 Debugging connection:
                  "path": "/data/shop.duckdb"

                =================== Errors and Warnings ====================
                [error] [AuthenticationFailed (dbt1011)]: dbt was unable to connect.

                IO Error: Cannot open file

                ==================== Execution Summary =====================
                Finished 'debug' with 1 error for target 'dev' [50ms]
                """);

        assertThat(report.isConnected()).isFalse();
        assertThat(report.failure()).contains("dbt was unable to connect.\nIO Error: Cannot open file");
        assertThat(report.reach("/agent/job")).isEqualTo(DebugReport.Reach.ONE_AGENT);
    }

    @Test
    void trustsNoOutputThatItCannotRead() {
        assertThat(new DebugReport().reach("/agent/job")).isEqualTo(DebugReport.Reach.ONE_WORKSPACE);
    }
}

package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Window;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RequestTest {
    @Test
    void givesTheCommandItsWindowAsVarsAndWhereItFitsAsEventTimes() {
        Instant end = Instant.parse("2027-01-02T03:00:00.250Z");
        Window hour = new Window(end.minusSeconds(3600), end);

        assertThat(withWindow("run --vars 'slot_end: mine'", hour))
                .contains("\"scheduled_for\": \"2027-01-02T03:00:00Z\"", "slot_end: mine")
                .containsOnlyOnce("slot_end")
                .endsWith("--event-time-start 2027-01-02T02:00:00 --event-time-end 2027-01-02T03:00:00");
        assertThat(withWindow("test", hour)).doesNotContain("--event-time");
        assertThat(withWindow("run", new Window(null, end))).doesNotContain("--event-time", "slot_start");
        assertThat(withWindow("retry", hour)).isEqualTo("dbt retry");
    }

    private static String withWindow(String line, Window window) {
        return new Request(DbtCommand.parse(line), window, true, null, 0)
                .commandWithWindow()
                .display();
    }
}

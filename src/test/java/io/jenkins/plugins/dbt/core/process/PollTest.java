package io.jenkins.plugins.dbt.core.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PollTest {
    @TempDir
    Path lane;

    private Poll.Cursor cursor = Poll.Cursor.START;

    @Test
    void holdsBackHalfALineSoThatNoSecretIsSplit() throws IOException {
        ControlFolder control = ControlFolder.create(lane);

        assertThat(poll(control, ControlFolder.CONSOLE, "one\nhun").console()).isEqualTo("one\n");
        assertThat(poll(control, ControlFolder.CONSOLE, "\u001b[0mter2\n").console())
                .isEqualTo("****\n");
    }

    @Test
    void carriesAFloodInPartsAndLeavesOutAnEndlessLine() throws IOException {
        ControlFolder control = ControlFolder.create(lane);

        Poll.News first = poll(control, ControlFolder.CONSOLE, "x".repeat(5 << 20) + "\n" + "line\n".repeat(100_000));
        Poll.News second = poll(control, ControlFolder.CONSOLE, "");

        assertThat(List.of(first.more(), second.more())).containsExactly(true, false);
        assertThat(first.console() + second.console())
                .isEqualTo("[A line of more than 4 MiB is left out.]\n" + "line\n".repeat(100_000));
    }

    @Test
    void passesOverLogLinesThatAreNoEvents() throws IOException {
        Poll.News news = poll(ControlFolder.create(lane), ControlFolder.EVENTS, """

                {}
                NodeStart, said a macro
                ["NodeStart"]
                {"info": {"name": "NodeStart"}}
                {"info": {"name": "ConcurrencyLine"}, "data": {"node_count": 7}}
                """);

        assertThat(news.events()).containsExactly(new Event.Selected(7));
    }

    @Test
    void printsTheLogsMessagesMaskedAndWithoutDebugLines() throws IOException {
        Poll.News news = poll(ControlFolder.create(lane), ControlFolder.EVENTS, """
                {"info": {"level": "warn", "msg": "One\\nhunter2", "ts": "2027-01-02T03:04:05.678Z"}}
                {"info": {"level": "debug", "msg": "select 1"}, "data": {"meta": {"level": "info"}}}
                {"info":{"level":"info","name":"PrintEvent","msg":"bare","ts":"2027-01-02T03:04:05Z"}}
                {"info": {"level": "error", "msg": "cut
                """ + "x".repeat(5 << 20) + "\n");

        assertThat(news.console()).isEqualTo("03:04:05  One\n****\nbare\n" + Lines.tooLong() + "\n");
    }

    @Test
    void keepsThePeakInAShortMemoryProfile() {
        List<MemoryProfile.Point> samples = IntStream.range(0, 10_000)
                .mapToObj(i -> new MemoryProfile.Point(i * 250L, i == 4_321 ? 999 : 1))
                .toList();

        assertThat(MemoryProfile.of(samples).points()).hasSize(60).contains(samples.get(4_321));
    }

    private Poll.News poll(ControlFolder control, String file, String written) throws IOException {
        Files.writeString(control.file(file), written, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        Poll.News news = new Poll(control, List.of("hunter2"), true, cursor, null, false).run();
        cursor = news.cursor();
        return news;
    }
}

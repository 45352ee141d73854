package io.jenkins.plugins.dbt.core.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.artifact.Artifact;
import io.jenkins.plugins.dbt.core.artifact.Manifest;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Redactor;
import io.jenkins.plugins.dbt.core.artifact.Results;
import io.jenkins.plugins.dbt.core.artifact.Totals;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.schedule.Timetable;
import io.jenkins.plugins.dbt.testing.ArtifactSets;
import io.jenkins.plugins.dbt.testing.Fuzzer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No input makes a reader throw anything but a refusal, and what it accepts makes sense. */
class FuzzTest {
    private static final List<String> BYTES = List.of(
            "\0", "\0\0\0", "\u00ff", "\u00ef\u00bb\u00bf", "\"", "\\", "{", "}", "[", "]", ",", ":", "NaN", "-", "e9");

    private final Fuzzer fuzzer = new Fuzzer();
    private final Masker masker = new Masker(List.of("orders"));

    @Test
    void artifacts(@TempDir Path target) throws IOException {
        ArtifactSets.unpack(target, "build", "freshness");
        Path file = target.resolve("spoilt.json");
        for (Artifact kind : List.of(Artifact.RUN_RESULTS, Artifact.SOURCES, Artifact.MANIFEST)) {
            ObjectNode good = (ObjectNode)
                    Json.MAPPER.readTree(target.resolve(kind.fileName()).toFile());
            // These make up most of a manifest, and are never read.
            good.remove(List.of("macros", "docs"));

            int read = fuzzer.feed(
                    400, () -> fuzzer.spoil(good), text -> read(kind, Files.write(file, text.getBytes(UTF_8))));
            fuzzer.feed(
                    200,
                    () -> fuzzer.spoil(fuzzer.oneOf(List.of(good.toString(), "{}")), BYTES),
                    text -> read(kind, Files.write(file, text.getBytes(ISO_8859_1))));

            assertThat(read).isGreaterThan(100);
        }
    }

    private void read(Artifact kind, Path file) throws IOException {
        if (kind == Artifact.MANIFEST) {
            assertThat(Graph.of(Manifest.read(file, masker, Set.of("model.shop.broken")))
                            .hash())
                    .isNotEmpty();
        } else {
            assertFitToKeep(Results.read(kind, file, masker).nodes());
        }
        Artifact.copy(file, masker, OutputStream.nullOutputStream());
    }

    private static void assertFitToKeep(List<NodeResult> nodes) {
        assertThat(Totals.of(nodes).rowsAffected()).matches(rows -> rows == null || rows >= 0);
        for (NodeResult node : nodes) {
            Instant start = node.startedAt();
            assertThat(node.name() + node.message()).doesNotContain("orders");
            assertThat(String.valueOf(node.message()).length()).isLessThanOrEqualTo(Redactor.MAX_MESSAGE_CHARS);
            assertThat(start == null || start.toEpochMilli() < Long.MAX_VALUE / 2)
                    .isTrue();
        }
    }

    @Test
    void events() throws IOException {
        JsonNode good = Json.MAPPER.readTree("""
                {"info": {"name": "EVENT", "thread": "Thread-1", "invocation_id": "1"},
                 "data": {"version": "=1.11.7", "node_count": 3, "spec_raw": "tag:x", "exc": "broke", "msg": "broke",
                    "process_mem_max_rss": "120000", "execution_time": 0.5,
                    "node_info": {"unique_id": "model.shop.orders", "materialized": "table", "node_status": "error",
                        "node_started_at": "2027-01-02T03:00:00.123456"},
                    "run_result": {"status": "success", "message": "OK orders", "execution_time": 0.5,
                        "num_failures": 0, "adapter_response": {"rows_affected": 5}}}}""");
        List<String> names = List.of(
                "MainReportVersion",
                "ConcurrencyLine",
                "NodeStart",
                "NodeFinished",
                "LogHookEndLine",
                "RunResultError",
                "NoNodesForSelectionCriteria",
                "MainEncounteredError",
                "ResourceReport");
        EventReader reader = new EventReader(masker);
        Progress progress = new Progress();
        Fuzzer.Target<String> target = line -> {
            JsonNode event = LogLine.parse(line.replace("EVENT", fuzzer.oneOf(names)));
            List<Event> events = reader.read(event).stream().toList();
            progress.add(
                    new Poll.News(Poll.Cursor.START, Console.text(event), events, 0, 0, false, false, false),
                    Duration.ZERO);
            assertFitToKeep(progress.settle(List.of()));
        };

        fuzzer.feed(1500, () -> fuzzer.spoil(good), target);
        fuzzer.feed(500, () -> fuzzer.spoil(good.toString(), BYTES), target);

        assertThat(progress.settle(List.of())).hasSizeGreaterThan(5);
    }

    @Test
    void cronLines() throws IOException {
        List<String> good = List.of(
                "*/5 1-3,22 * * MON-FRI",
                "H H(0-5) 1,15 JAN-JUN *\n@daily # at night",
                "0 0 29 2 0",
                "H/15 * * * SUN-TUE");
        List<String> pieces = List.of(
                "*",
                "/",
                "-",
                ",",
                "H",
                "(",
                ")",
                "0",
                "7",
                "31",
                "60",
                "99999999999",
                " ",
                "\n",
                "#",
                "@",
                "L",
                "?",
                "%s",
                "٣",
                "SUN");
        Instant now = Instant.parse("2027-03-14T06:59:30Z");

        int read = fuzzer.feed(3000, () -> fuzzer.spoil(fuzzer.oneOf(good), pieces), cron -> {
            Timetable timetable = Timetable.parse(cron, "America/New_York", "job");
            Instant slot = timetable.next(now);
            assertThat(slot).isAfter(now);
            assertThat(timetable.previous(timetable.next(slot))).isEqualTo(slot);
            assertThat(timetable.inWords()).isNotBlank();
        });

        assertThat(read).isGreaterThan(100);
    }
}

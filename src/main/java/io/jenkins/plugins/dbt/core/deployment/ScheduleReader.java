package io.jenkins.plugins.dbt.core.deployment;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.deployment.Section.Kind;
import io.jenkins.plugins.dbt.core.run.Reading.Remark;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.schedule.ScheduleSettings;
import io.jenkins.plugins.dbt.core.schedule.Timetable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Reads the schedule of one job, in any of Fivetran's four forms. The settings are checked again as each is added, so
 * that a refusal names the line of the one that is wrong.
 */
final class ScheduleReader {
    static final int MOST_ITEMS = 100;

    private final Section job;
    private final Consumer<Remark> notes;
    private final Map<String, String> settings = new HashMap<>();
    private String cron = "";
    private boolean integrated;
    private List<String> connectors = List.of();

    ScheduleReader(Section job, Consumer<Remark> notes) {
        this.job = job;
        this.notes = notes;
    }

    /** A job without a schedule runs only when it is started. */
    Schedule read() {
        job.get("schedule").ifPresent(schedule -> {
            if (schedule.isMap()) {
                readTyped(schedule);
            } else {
                readCron(schedule);
            }
        });
        add(job, "timeZone", "catchUp", "overlap");
        return schedule();
    }

    private void readTyped(Value value) {
        Value type = value.entries().get("type");
        switch (type == null ? "" : type.text()) {
            case "cron" ->
                readCron(new Section(value, Kind.CRON, notes)
                        .require("entries", Texts.text("deployment.schedule.noEntries")));
            case "integrated" -> readIntegrated(new Section(value, Kind.INTEGRATED, notes));
            default -> throw (type == null ? value : type).refusal(Texts.text("deployment.schedule.noType"));
        }
    }

    private void readCron(Value value) {
        List<Value> lines = value.oneOrMore(MOST_ITEMS);
        if (lines.isEmpty()) {
            throw value.refusal(Texts.text("deployment.schedule.noLine"));
        }
        cron = lines.stream()
                .flatMap(line -> line.as(text -> Timetable.parse(text, null, "")).lines().stream())
                .collect(Collectors.joining("\n"));
        value.checked(this::schedule);
    }

    private void readIntegrated(Section schedule) {
        integrated = true;
        schedule.get("integrations").ifPresent(value -> {
            connectors = value.oneOrMore(MOST_ITEMS).stream().map(Value::text).toList();
            value.checked(this::schedule);
        });
        add(schedule, "waitFor", "quietPeriod", "longestWait");
    }

    private void add(Section section, String... keys) {
        for (String key : keys) {
            section.get(key).ifPresent(value -> {
                settings.put(key, value.text());
                value.checked(this::schedule);
            });
        }
    }

    private Schedule schedule() {
        return new ScheduleSettings(
                        cron,
                        settings.get("timeZone"),
                        settings.get("catchUp"),
                        settings.get("overlap"),
                        integrated,
                        connectors,
                        settings.get("waitFor"),
                        settings.get("quietPeriod"),
                        settings.get("longestWait"),
                        List.of(),
                        List.of(),
                        null,
                        null)
                .toSchedule();
    }
}

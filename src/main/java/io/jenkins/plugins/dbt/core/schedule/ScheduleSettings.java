package io.jenkins.plugins.dbt.core.schedule;

import com.fasterxml.jackson.annotation.JsonInclude;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A schedule of any kind, in the words that Jenkinsfiles, forms and the API share. The settings that are given decide
 * the kind. One that is absent is null or empty.
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record ScheduleSettings(
        @JsonInclude String cron,
        @CheckForNull String timeZone,
        @CheckForNull String catchUp,
        @CheckForNull String overlap,
        boolean integrated,
        List<String> connectors,
        @CheckForNull String waitFor,
        @CheckForNull String quietPeriod,
        @CheckForNull String longestWait,
        List<String> after,
        List<String> tables,
        @CheckForNull String column,
        @CheckForNull String pollEvery) {

    public ScheduleSettings {
        connectors = List.copyOf(connectors);
        after = List.copyOf(after);
        tables = List.copyOf(tables);
    }

    public static ScheduleSettings of(Schedule schedule) {
        Optional<Integrated> integrated = as(schedule, Integrated.class);
        Optional<AfterJobs> after = as(schedule, AfterJobs.class);
        Optional<NewData> newData = as(schedule, NewData.class);
        return new ScheduleSettings(
                schedule.cron(),
                schedule.timeZone(),
                schedule.catchUp().word(),
                schedule.overlap().word(),
                integrated.isPresent(),
                integrated.map(Integrated::connectors).orElse(List.of()),
                integrated
                        .map(Integrated::waitFor)
                        .or(() -> after.map(AfterJobs::waitFor))
                        .map(WaitFor::word)
                        .orElse(null),
                integrated
                        .map(Integrated::quietPeriod)
                        .filter(length -> !length.isZero())
                        .map(Durations::format)
                        .orElse(null),
                integrated.map(Integrated::longestWait).map(Durations::format).orElse(null),
                after.map(AfterJobs::jobs).orElse(List.of()),
                newData.map(NewData::tables).orElse(List.of()),
                newData.map(NewData::column).orElse(null),
                newData.map(it -> Optional.ofNullable(it.pollEvery())
                                .map(Durations::format)
                                .orElse(NewData.NEVER))
                        .orElse(null));
    }

    private static <T extends DataSchedule> Optional<T> as(Schedule schedule, Class<T> kind) {
        return Optional.ofNullable(schedule.data()).filter(kind::isInstance).map(kind::cast);
    }

    /** @throws BadInputException if a setting is invalid or missing, or is of another kind than the rest */
    public Schedule toSchedule() {
        Schedule schedule = draft();
        DataSchedule data = schedule.data();
        if (data instanceof NewData newData && newData.tables().isEmpty()) {
            throw new BadInputException(Texts.text("schedule.noTables"));
        }
        if (data instanceof AfterJobs chain && chain.jobs().isEmpty()) {
            throw new BadInputException(Texts.text("schedule.noJobs"));
        }
        if (data == null && waitFor != null) {
            throw new BadInputException(Texts.text("schedule.nothingToWaitFor"));
        }
        return schedule;
    }

    /** Like {@link #toSchedule}, for settings that come one by one, so that some may still be missing. */
    public Schedule draft() {
        Schedule byClock = new Schedule(
                cron,
                Objects.requireNonNullElse(timeZone, "UTC"),
                catchUp == null ? CatchUp.ALL : Worded.parse(CatchUp.class, catchUp, "catchUp"),
                overlap == null ? Overlap.QUEUE : Worded.parse(Overlap.class, overlap, "overlap"));
        Timetable.parse(byClock.isBlank() ? "@daily" : cron, timeZone, "");
        WaitFor how = waitFor == null ? WaitFor.ALL : Worded.parse(WaitFor.class, waitFor, "waitFor");
        List<String> kinds = kinds(byClock);
        if (kinds.size() > 1) {
            String mix = kinds.stream()
                    .reduce((some, next) -> Texts.text("schedule.kind.with", some, next))
                    .orElseThrow();
            throw new BadInputException(Texts.text("schedule.mixedKinds", mix));
        }
        if (meansIntegrated()) {
            return Schedule.of(new Integrated(
                    connectors,
                    how,
                    quiet(),
                    longestWait == null ? null : Durations.parse(longestWait, "longestWait")));
        }
        if (meansNewData()) {
            return Schedule.of(NewData.parse(tables, column, pollEvery));
        }
        return after.isEmpty() ? byClock : Schedule.of(new AfterJobs(after, how));
    }

    private List<String> kinds(Schedule byClock) {
        Map<String, Boolean> kinds = new LinkedHashMap<>();
        kinds.put(
                Texts.text("schedule.kind.cron"),
                !byClock.isBlank() || byClock.catchUp() != CatchUp.ALL || byClock.overlap() != Overlap.QUEUE);
        kinds.put(Texts.text("schedule.kind.integrated"), meansIntegrated());
        kinds.put(Texts.text("schedule.kind.after"), !after.isEmpty());
        kinds.put(Texts.text("schedule.kind.newData"), meansNewData());
        kinds.put("waitFor", meansNewData() && waitFor != null);
        return kinds.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .toList();
    }

    public boolean meansIntegrated() {
        return integrated || !connectors.isEmpty() || quietPeriod != null || longestWait != null;
    }

    public boolean meansNewData() {
        return !tables.isEmpty() || column != null || pollEvery != null;
    }

    private Duration quiet() {
        return quietPeriod == null || quietPeriod.matches("0+[smh]?")
                ? Duration.ZERO
                : Durations.parse(quietPeriod, "quietPeriod");
    }
}

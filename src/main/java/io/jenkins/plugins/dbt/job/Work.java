package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.Util;
import hudson.model.Describable;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Options;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import io.jenkins.plugins.dbt.core.schedule.NewData;
import io.jenkins.plugins.dbt.core.sql.HistoryTable;
import io.jenkins.plugins.dbt.core.sql.Sql;
import jakarta.annotation.PostConstruct;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** What each run of a dbt job does: commands, a SQL script or a history table. A setting that is not given is null. */
public final class Work implements Describable<Work> {
    private static final String DEFAULT_TIMEOUT = "6h";

    /** The choice on a submitted form, until {@link #keepChosenKind} has acted on it. */
    private transient String kind;

    private String commands;
    private String sql;
    private String historyOf;
    private String syncedColumn;
    private String profile;
    private String select;
    private String exclude;
    private String selector;
    private String target;
    private String vars;
    private Integer threads;
    private boolean fullRefresh;
    private boolean eventTime;
    private boolean unstableOnWarnings;
    private String timeout;
    private String concurrencyGroup;

    /** @param commands one on each line */
    @DataBoundConstructor
    public Work(@CheckForNull String commands) {
        this.commands = Util.fixNull(commands).strip();
    }

    public static Work of(Sql sql, @CheckForNull String target) {
        Work work = new Work(null);
        HistoryTable history = sql.history();
        if (history != null) {
            work.setHistoryOf(history.table());
            work.setSyncedColumn(history.syncedColumn());
        }
        work.setSql(sql.script());
        work.setProfile(sql.profile());
        work.setTarget(target);
        return work;
    }

    /** Gives this work, unless it could never run. */
    public Work validated() {
        if (sql != null && historyOf != null
                || !needsRepository() && !getCommands().isEmpty()) {
            throw new BadInputException(Messages.Work_SeveralKinds());
        }
        asSql().ifPresentOrElse(Sql::validate, () -> DbtCommand.parseLines(getCommands()));
        plan().options().validate();
        plan().context();
        timeLimit();
        return this;
    }

    public Duration timeLimit() {
        return parseTimeout(timeout);
    }

    static Duration parseTimeout(@CheckForNull String text) {
        return Durations.parse(Objects.requireNonNullElse(text, DEFAULT_TIMEOUT), Messages.Work_Timeout());
    }

    Plan plan() {
        return asSql().map(it -> Plan.of(it, target)).orElseGet(this::planOfCommands);
    }

    public Plan planOfCommands() {
        Options options = new Options(select, exclude, selector, target, vars, threads, fullRefresh);
        return new Plan(getCommands(), options, eventTime);
    }

    private Optional<Sql> asSql() {
        if (historyOf != null) {
            String column = Objects.requireNonNullElse(syncedColumn, NewData.DEFAULT_COLUMN);
            return Optional.of(Sql.ofHistory(new HistoryTable(historyOf, column), profile));
        }
        return Optional.ofNullable(sql).map(script -> Sql.ofScript(script, profile));
    }

    /** Only dbt commands do. */
    boolean needsRepository() {
        return sql == null && historyOf == null;
    }

    /** Which of the form's choices this is. */
    public String getKind() {
        return historyOf != null ? "history" : sql != null ? "sql" : "commands";
    }

    @DataBoundSetter
    public void setKind(@CheckForNull String kind) {
        this.kind = kind;
    }

    /** A form also sends the fields of the kinds that are not chosen. */
    @PostConstruct
    public void keepChosenKind() {
        if (kind != null) {
            commands = kind.equals("commands") ? commands : "";
            sql = kind.equals("sql") ? sql : null;
            historyOf = kind.equals("history") ? historyOf : null;
            kind = null;
        }
    }

    @CheckForNull
    public String getSql() {
        return sql;
    }

    /** A blank script still makes this a job that runs SQL, so that it is refused as one. */
    @DataBoundSetter
    public void setSql(@CheckForNull String sql) {
        this.sql = sql == null ? null : Sql.ofScript(sql, null).script();
    }

    @CheckForNull
    public String getHistoryOf() {
        return historyOf;
    }

    @DataBoundSetter
    public void setHistoryOf(@CheckForNull String table) {
        historyOf = table == null ? null : table.strip();
    }

    @CheckForNull
    public String getSyncedColumn() {
        return syncedColumn;
    }

    @DataBoundSetter
    public void setSyncedColumn(@CheckForNull String syncedColumn) {
        this.syncedColumn = Util.fixEmptyAndTrim(syncedColumn);
    }

    @CheckForNull
    public String getProfile() {
        return profile;
    }

    @DataBoundSetter
    public void setProfile(@CheckForNull String profile) {
        this.profile = Util.fixEmptyAndTrim(profile);
    }

    public String getCommands() {
        return Util.fixNull(commands);
    }

    @CheckForNull
    public String getSelect() {
        return select;
    }

    @DataBoundSetter
    public void setSelect(@CheckForNull String select) {
        this.select = Util.fixEmptyAndTrim(select);
    }

    @CheckForNull
    public String getExclude() {
        return exclude;
    }

    @DataBoundSetter
    public void setExclude(@CheckForNull String exclude) {
        this.exclude = Util.fixEmptyAndTrim(exclude);
    }

    @CheckForNull
    public String getSelector() {
        return selector;
    }

    @DataBoundSetter
    public void setSelector(@CheckForNull String selector) {
        this.selector = Util.fixEmptyAndTrim(selector);
    }

    @CheckForNull
    public String getTarget() {
        return target;
    }

    @DataBoundSetter
    public void setTarget(@CheckForNull String target) {
        this.target = Util.fixEmptyAndTrim(target);
    }

    @CheckForNull
    public String getVars() {
        return vars;
    }

    @DataBoundSetter
    public void setVars(@CheckForNull String vars) {
        this.vars = Util.fixEmptyAndTrim(vars);
    }

    @CheckForNull
    public Integer getThreads() {
        return threads;
    }

    @DataBoundSetter
    public void setThreads(@CheckForNull Integer threads) {
        this.threads = threads;
    }

    public boolean isFullRefresh() {
        return fullRefresh;
    }

    @DataBoundSetter
    public void setFullRefresh(boolean fullRefresh) {
        this.fullRefresh = fullRefresh;
    }

    public boolean isEventTime() {
        return eventTime;
    }

    @DataBoundSetter
    public void setEventTime(boolean eventTime) {
        this.eventTime = eventTime;
    }

    public boolean isUnstableOnWarnings() {
        return unstableOnWarnings;
    }

    @DataBoundSetter
    public void setUnstableOnWarnings(boolean unstableOnWarnings) {
        this.unstableOnWarnings = unstableOnWarnings;
    }

    @CheckForNull
    public String getTimeout() {
        return timeout;
    }

    @DataBoundSetter
    public void setTimeout(@CheckForNull String timeout) {
        this.timeout = Util.fixEmptyAndTrim(timeout);
    }

    @CheckForNull
    public String getConcurrencyGroup() {
        return concurrencyGroup;
    }

    @DataBoundSetter
    public void setConcurrencyGroup(@CheckForNull String concurrencyGroup) {
        this.concurrencyGroup = Util.fixEmptyAndTrim(concurrencyGroup);
    }
}

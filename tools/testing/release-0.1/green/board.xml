<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="board" tests="8" failures="0" errors="0" skipped="1">
  <testsuite name="board.shape" tests="2" failures="0" errors="0" skipped="0">
    <properties>
      <property name="verdict" value="conforms"/>
      <property name="implementation" value="board.mjs"/>
      <property name="evidence" value="implementation"/>
      <property name="seed" value="1"/>
    </properties>
    <testcase classname="board.shape" name="a-note"/>
    <testcase classname="board.shape" name="empty-id"/>
  </testsuite>
  <testsuite name="board.sequence" tests="3" failures="0" errors="0" skipped="0">
    <properties>
      <property name="verdict" value="conforms"/>
      <property name="implementation" value="board.mjs"/>
      <property name="evidence" value="implementation"/>
      <property name="seed" value="1"/>
    </properties>
    <testcase classname="board.sequence" name="posting-needs-the-key"/>
    <testcase classname="board.sequence" name="a-note-is-removed"/>
    <testcase classname="board.sequence" name="a-note-expires"/>
  </testsuite>
  <testsuite name="board.property" tests="1" failures="0" errors="0" skipped="0">
    <properties>
      <property name="verdict" value="conforms"/>
      <property name="implementation" value="board.mjs"/>
      <property name="evidence" value="implementation"/>
      <property name="seed" value="1"/>
    </properties>
    <testcase classname="board.property" name="histories"/>
  </testsuite>
  <testsuite name="board.concurrency" tests="1" failures="0" errors="0" skipped="0">
    <properties>
      <property name="verdict" value="conforms"/>
      <property name="implementation" value="board.mjs"/>
      <property name="evidence" value="implementation"/>
      <property name="seed" value="1"/>
    </properties>
    <testcase classname="board.concurrency" name="races"/>
  </testsuite>
  <testsuite name="board.crash" tests="1" failures="0" errors="0" skipped="1">
    <properties>
      <property name="verdict" value="conforms"/>
      <property name="implementation" value="board.mjs"/>
      <property name="evidence" value="implementation"/>
      <property name="seed" value="1"/>
    </properties>
    <testcase classname="board.crash" name="crashes">
      <skipped message="a crash needs a --cmd or --module that says durable: true"></skipped>
    </testcase>
  </testsuite>
</testsuites>

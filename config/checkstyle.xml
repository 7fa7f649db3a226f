<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job. These rules are about shape and slips. -->
<module name="Checker">
  <property name="fileExtensions" value="java"/>
  <module name="FileLength">
    <property name="max" value="500"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="OneTopLevelClass"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="UnusedLocalVariable"/>
    <module name="ModifierOrder"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="ConstantName"/>
    <module name="LocalVariableName"/>
    <module name="ParameterName"/>
    <module name="MethodLength">
      <property name="max" value="90"/>
    </module>
    <module name="NestedIfDepth">
      <property name="max" value="2"/>
    </module>
    <module name="MatchXpath">
      <property name="query" value="//LITERAL_SWITCH[parent::SLIST or */LITERAL_DEFAULT]
          [not(*/LITERAL_CASE/EXPR[not(IDENT[@text = ('BOOL', 'INT64', 'NUMERIC', 'BIGNUMERIC', 'FLOAT64', 'STRING',
          'BYTES', 'DATE', 'TIME', 'DATETIME', 'TIMESTAMP', 'INTERVAL', 'JSON')])])]"/>
      <message key="matchxpath.match" value="Switch over types in an expression with no default, so that a new type fails to compile."/>
    </module>
    <module name="TodoComment">
      <property name="format" value="\b(TO[D]O|FIX[M]E)\b"/>
    </module>
  </module>
</module>

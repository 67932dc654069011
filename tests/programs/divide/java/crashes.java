// fails: raised ArithmeticException: / by zero (line 14 of Main.java)
import java.util.Scanner;

public class Main {
    static final Scanner IN = new Scanner(System.in);

    static int ask() {
        System.out.print("Number? ");
        return IN.nextInt();
    }

    public static void main(String[] args) {
        int a = ask(), b = ask();
        a /= b - 2;
        System.out.println(a / b + " remainder " + (a % b));
    }
}
